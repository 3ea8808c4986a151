// What the host asks of a plugin. It does a user's work once, and ends the program if a check fails.

#ifndef PLUGIN_H
#define PLUGIN_H

extern "C" void plugin_work();

#endif
