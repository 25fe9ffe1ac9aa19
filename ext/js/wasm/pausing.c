// Lets JavaScript pause a statement, and then stop it. Pausing costs too much to be done at every
// poll, and only some calls can be paused, so JavaScript is first asked whether it wants to.
#include <emscripten/em_js.h>
#include <sqlite3.h>
#include <stddef.h>

// The extension counts 10 ms of its own work as about this many.
enum { INSTRUCTIONS_PER_POLL = 1000 };

// These are imports, in whose place page/stepper.js puts its own.
EM_JS(int, pp_is_pause_due, (void), { return 0; })
EM_JS(int, pp_pause, (void), { return 0; })

void pp_allow_pauses(sqlite3_stmt *statement);

static int should_stop(void *unused) {
    (void)unused;
    return pp_is_pause_due() && pp_pause();
}

void pp_allow_pauses(sqlite3_stmt *statement) {
    sqlite3_progress_handler(sqlite3_db_handle(statement), INSTRUCTIONS_PER_POLL, should_stop,
                             NULL);
}
