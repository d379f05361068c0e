#include "onnx/run/child.h"

#include "onnx/base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The parent's own handlers would remove its drafts.
static void give_up_for_memory(void) {
    raise(SIGKILL);
}

static void leave_parent(void (*on_signal)(int)) {
    for (int number = 1; number < NSIG; number++)
        signal(number, on_signal);
    on_out_of_memory(give_up_for_memory);
    int nowhere = open(NULL_DEVICE, O_RDWR);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        dup2(nowhere, standard);
}

static Child fork_with_socket(void (*on_signal)(int)) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (Child){-1};
    pid_t id = fork();
    close(ends[id != 0]);
    if (id < 0)
        close(ends[0]);
    if (id == 0)
        leave_parent(on_signal);
    return (Child){id, ends[id == 0]};
}

Child start_child(void) {
    // If whoever started us ignores this signal, no child's status is kept.
    signal(SIGCHLD, SIG_DFL);
    Child child = fork_with_socket(SIG_DFL);
    if (child.id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    return child;
}

static int wait_for(Child child) {
    int status = 0;
    close(child.socket);
    while (waitpid(child.id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

int stop_child(Child child) {
    kill(child.id, SIGKILL);
    return wait_for(child);
}

void empty_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

// The keeper waits until its socket closes, which happens even if the program and its process group are killed.
ScratchFolder open_scratch_folder(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *path = (char *)text(arena, "%s/onnxvet-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(path))
        return (ScratchFolder){0};
    Child keeper = fork_with_socket(SIG_IGN);
    if (keeper.id > 0)
        return (ScratchFolder){path, keeper};
    if (keeper.id == 0)
        setsid();
    for (char byte; keeper.id == 0 && read(keeper.socket, &byte, 1) > 0;)
        continue;
    empty_folder(path);
    rmdir(path);
    if (keeper.id == 0)
        _exit(0);
    return (ScratchFolder){0};
}

void close_scratch_folder(ScratchFolder folder) {
    if (folder.path)
        wait_for(folder.keeper);
}
