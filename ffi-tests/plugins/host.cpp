// A CAD program that does not link Mateline. It loads two plugins, runs them at once, and unloads them, many times.
//
// Its threads end only after the plugins have gone, so a thread-local destructor in an unmapped library would crash it.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#include "plugin.h"

static void require(bool holds, const char *claim) {
    if (holds) return;
    std::fprintf(stderr, "it is not so that %s\n", claim);
    std::exit(1);
}

static bool is_loaded(const char *name) {
    void *library = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
}

class Plugin {
public:
    Plugin(const char *path, std::shared_future<void> unloaded) : path_(path), library_(dlopen(path, RTLD_NOW)) {
        require(library_, library_ ? "" : dlerror());
        auto work = reinterpret_cast<decltype(&plugin_work)>(dlsym(library_, "plugin_work"));
        require(work, "the plugin has its function");
        thread_ = std::thread([this, work, unloaded] {
            work();
            done_.set_value();
            unloaded.wait();
        });
    }

    void unload() {
        done_.get_future().wait();
        require(dlclose(library_) == 0 && !is_loaded(path_), "the plugin is unloaded");
    }

    ~Plugin() { thread_.join(); }

private:
    const char *path_;
    void *library_;
    std::promise<void> done_;
    std::thread thread_;
};

int main() {
    require(!is_loaded("libmateline.so.1"), "the host starts without the library");
    for (int round = 0; round < (std::getenv("UNDER_VALGRIND") ? 3 : 50); round++) {
        std::promise<void> unloaded;
        std::shared_future<void> signal = unloaded.get_future();
        Plugin plugins[] = {{"./sketcher.so", signal}, {"./mechanism.so", signal}};
        plugins[round % 2].unload();
        plugins[1 - round % 2].unload();
        unloaded.set_value();
    }
    // Asking closes it once more, which unloads a library that only the ended threads were holding.
    require(is_loaded("libmateline.so.1") && is_loaded("libmateline.so.1"), "the library stays, under its SONAME");
}
