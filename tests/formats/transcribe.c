// Reads a file and writes it again, for the formats of which no command does so without a GPU.
//
//     transcribe profile|device FROM TO
#include "tool/devices.h"
#include "tool/system/files.h"
#include "tool/tune/profile_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *transcribe_profile(Arena *arena, const char *from, const char *to) {
    Profile profile = {0};
    const char *mistake = read_profile(arena, from, &profile);
    if (mistake)
        return mistake;
    return write_profile(arena, to, profile) ? NULL : "cannot write the profile";
}

static const char *transcribe_device(Arena *arena, const char *from, const char *to) {
    CuhoneDevice device = {0};
    const char *mistake = read_device(arena, from, &device);
    if (mistake)
        return mistake;
    const char *text = render_device(arena, &device);
    return write_file(arena, to, text, strlen(text)) ? NULL : "cannot write the description";
}

int main(int count, char **words) {
    if (count != 4)
        return EXIT_FAILURE;
    Arena arena = {0};
    const char *mistake =
        (strcmp(words[1], "profile") ? transcribe_device : transcribe_profile)(&arena, words[2], words[3]);
    if (mistake)
        fprintf(stderr, "%s\n", mistake);
    arena_free(&arena);
    return mistake ? EXIT_FAILURE : EXIT_SUCCESS;
}
