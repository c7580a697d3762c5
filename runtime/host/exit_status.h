/* What both programs exit with. */
#ifndef RUNTIME_HOST_EXIT_STATUS_H
#define RUNTIME_HOST_EXIT_STATUS_H

typedef enum {
    EXIT_OK = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_USAGE = 2,
    EXIT_IO = 3, /* also a damaged artifact, and no memory */
} ExitStatus;

#endif
