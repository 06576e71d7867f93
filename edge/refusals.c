/* Malformed calls of the C library get a status and a message, and write nothing. */
#include <stdio.h>
#include <string.h>

#include "stegun.h"

static float data[4] = {1, 2, 3, 4}, result[4];
static StegunError error;
static int failures;

static void expect(StegunStatus got, StegunStatus status, const char *message) {
    if (got != status || strcmp(error.message, message) || memcmp(result, (float[4]){0}, sizeof result)) {
        printf("expected %d, \"%s\"; got %d, \"%s\"\n", status, message, got, error.message);
        failures++;
    }
}

#define INPUT(...) (&(StegunInput){__VA_ARGS__})
#define VECTOR(first, length) INPUT(.data = first, .dtype = STEGUN_FLOAT32, .rank = 1, .shape = (size_t[]){length})
#define OUTPUT(...) (&(StegunOutput){.data = result, __VA_ARGS__})

int main(void) {
    const StegunInput *x = VECTOR(data, 4), *many[] = {x, x, x, x, x, x};
    StegunOutput *out = OUTPUT(.dtype = STEGUN_FLOAT32, .rank = 1, .shape = {4});
    expect(stegun_erf(NULL, out, &error), STEGUN_BAD_ARGUMENT, "erf: x: it must be given");
    expect(stegun_erf(x, NULL, &error), STEGUN_BAD_ARGUMENT, "erf: out: it must be given");
    expect(stegun_erf(x, NULL, NULL), STEGUN_BAD_ARGUMENT, "erf: out: it must be given");
    expect(stegun_erf(VECTOR(NULL, 4), out, &error), STEGUN_BAD_ARGUMENT, "erf: x: the data pointer is null");
    expect(stegun_erf(INPUT(.data = data, .dtype = -1), out, &error), STEGUN_BAD_ARGUMENT, "erf: x: -1 is not a dtype");
    expect(stegun_erf(INPUT(.data = data, .rank = 1), out, &error), STEGUN_BAD_ARGUMENT,
           "erf: x: its shape pointer is null");
    expect(stegun_erf(INPUT(.data = data, .rank = 17), out, &error), STEGUN_BAD_SHAPE,
           "erf: x: rank 17 is above the largest, 16");
    expect(stegun_erf(x, OUTPUT(.dtype = STEGUN_FLOAT32, .rank = 99), &error), STEGUN_BAD_SHAPE,
           "erf: out: rank 99 is above the largest, 16");
    expect(stegun_erf(x, OUTPUT(.dtype = STEGUN_INT32, .rank = 1, .shape = {4}), &error), STEGUN_BAD_DTYPE,
           "erf: out: a result of float32 cannot be cast to int32");
    expect(stegun_erf(x, OUTPUT(.dtype = STEGUN_FLOAT32, .rank = 2, .shape = {2, 2}), &error), STEGUN_BAD_OUT_SHAPE,
           "erf: out: its shape is [2, 2], but the result's is [4]");
    expect(stegun_erf(VECTOR(result + 1, 3), OUTPUT(.dtype = STEGUN_FLOAT32, .rank = 1, .shape = {3}), &error),
           STEGUN_OVERLAP, "erf: x: this tensor of shape [3] overlaps `out` without being it");
    expect(stegun_add(x, VECTOR(data, 3), out, &error), STEGUN_BAD_SHAPE, "add: b: shape [3] does not broadcast with [4]");
    expect(stegun_clamp(x, NULL, NULL, out, &error), STEGUN_BAD_ARGUMENT, "clamp: min and max: at least one must be given");
    expect(stegun_apply("nothing", many, 1, out, &error), STEGUN_BAD_ARGUMENT, "no op is named \"nothing\"");
    expect(stegun_apply("erf", many, 2, out, &error), STEGUN_BAD_ARGUMENT, "erf: arguments: 2 given, but the op takes 1");
    expect(stegun_apply("erf", many, 6, out, &error), STEGUN_BAD_ARGUMENT, "erf: arguments: 6 given, but the op takes 1");
    float rest[4];
    StegunOutput other = {.data = rest, .dtype = STEGUN_FLOAT32, .is_bounded = 1, .capacity = 4};
    expect(stegun_divmod(x, x, out, NULL, &error), STEGUN_BAD_ARGUMENT, "divmod: remainder: it must be given");
    expect(stegun_divmod(x, x, out, out, &error), STEGUN_OVERLAP, "divmod: remainder: it overlaps another output");
    if (stegun_divmod(x, STEGUN_INT(3), out, &other, &error) != STEGUN_OK || other.shape[0] != 4) failures++;
    if (result[3] != 1 || rest[1] != 2) failures++;
    if (stegun_apply("multiply", many, 2, out, &error) != STEGUN_OK || result[3] != 16) failures++;
    printf("C refusals: %d failures\n", failures);
    return failures != 0;
}
