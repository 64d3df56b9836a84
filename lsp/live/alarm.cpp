#include "live/alarm.h"

#include <atomic>
#include <poll.h>
#include <sys/eventfd.h>

namespace dpucheck::live {
namespace {

std::atomic<int> activeBell = -1;
std::atomic<int> caughtSignal = 0;

void onSignal(int number) {
    const int saved = errno;
    if (number != SIGCHLD && number != SIGXFSZ)
        caughtSignal = number;
    RunAlarm::ring();
    errno = saved;
}

} // namespace

RunAlarm::RunAlarm() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot watch the host") {
    activeBell = bell_.get();
    caughtSignal = 0;
    struct sigaction action {};
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    sigset_t caught;
    sigemptyset(&caught);
    // With SIGXFSZ caught, a limit on file sizes is an error like a full disk.
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD, SIGXFSZ}) {
        sigaction(number, nullptr, &replaced_[number]);
        if (number == SIGHUP && replaced_[number].sa_handler == SIG_IGN)
            continue; // Under nohup.
        sigaction(number, &action, nullptr);
        sigaddset(&caught, number);
    }
    pthread_sigmask(SIG_UNBLOCK, &caught, &mask_);
}

RunAlarm::~RunAlarm() {
    pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
    for (const auto& [number, action] : replaced_)
        sigaction(number, &action, nullptr);
    activeBell = -1;
}

void RunAlarm::ring() {
    eventfd_write(activeBell, 1);
}

void RunAlarm::wait(std::chrono::milliseconds limit) const {
    pollfd bell{bell_.get(), POLLIN, 0};
    poll(&bell, 1, static_cast<int>(limit.count()));
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
}

int RunAlarm::interruption() {
    return caughtSignal;
}

} // namespace dpucheck::live
