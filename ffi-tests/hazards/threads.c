// Eight threads on separate handles get the bits that one does, and no thread of the library's outlives its call.

#define _DEFAULT_SOURCE
#include <dirent.h>
#include <pthread.h>
#include <unistd.h>

#include "work.h"

static void *run(void *hash) {
    *(uint64_t *)hash = work(4);
    return NULL;
}

static int thread_count(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (tasks && readdir(tasks)) count++;
    if (tasks) closedir(tasks);
    return count;
}

int main(void) {
    const int before = thread_count();
    const uint64_t alone = work(1);
    pthread_t threads[8];
    uint64_t hashes[COUNT(threads)];
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(!pthread_create(&threads[i], NULL, run, &hashes[i]));
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(!pthread_join(threads[i], NULL) && hashes[i] == alone);
    // The kernel lists a thread for a moment after it has been joined.
    for (int tries = 0; tries < 500 && thread_count() != before; tries++) usleep(10000);
    CHECK(thread_count() == before);
    return 0;
}
