// Finds the text of a launch, and decides whether it can be edited.
#pragma once
#include "tool/front/catalog.h"

typedef struct {
    bool on_device, in_instantiation;
} LaunchContext;

// `family` is NULL if the launch does not name a kernel of the user's.
LaunchText read_launch_text(const Parser *parser, const Unit *unit, const LaunchSite *site,
                            const Family *family, LaunchContext context);

// Folds another use of the same tokens into `text`.
void merge_launch_text(LaunchText *text, const LaunchText *use);

// To be called once the family knows its namesakes.
void refuse_if_ambiguous(LaunchText *text);
