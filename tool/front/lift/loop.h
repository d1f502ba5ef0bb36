// Turns each of C++'s loops into a STMT_LOOP.
#pragma once
#include "tool/front/lift/lifter.h"

bool is_loop_statement(CXCursor statement);
void lift_loop(Lifter *lifter, CXCursor statement, int unroll);
