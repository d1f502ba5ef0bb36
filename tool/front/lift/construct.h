// Runs constructors.
#pragma once
#include "tool/front/lift/value.h"

void construct(Lifter *lifter, const Place *place, CXCursor construction);

// For members, bases and elements that the source does not mention, so that libclang shows no call.
void construct_by_default(Lifter *lifter, const Place *place);

// The value that a compiler-made copy constructor gives, or NULL if the call is to any other.
const Value *lift_plain_copy(Lifter *lifter, CXCursor construction);
