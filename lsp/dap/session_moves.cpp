// The part of Session that moves through a run, and announces where it has stopped.

#include "dap/session.h"

#include "base/text.h"

namespace dpucheck::dap {
namespace {

/// In the order of Stop::Reason.
constexpr std::array kReasons{
    "entry",           "step",      "breakpoint", "function breakpoint", "instruction breakpoint",
    "data breakpoint", "exception", "pause",      "end of the run"};

} // namespace

void Session::start() {
    travel(0, [this] {
        if (!startsStopped_)
            target_->debugger().move(Motion::Continue, Direction::Forward, engine::kNoTasklet, interrupt_);
    });
}

Json Session::move(Motion motion, Direction direction, const Json& arguments) {
    const int thread = arguments.value("threadId", 0);
    if (arguments.value("granularity", "") == "instruction")
        motion = motion == Motion::Into   ? Motion::Instruction
                 : motion == Motion::Over ? Motion::OverInstruction
                                          : motion;
    afterAnswer_ = [=, this] {
        debug::Debugger& debugger = target_->debugger();
        if (motion == Motion::Continue && direction == Direction::Forward &&
            debugger.stop().reason == debug::Stop::Reason::End)
            return emit("terminated");
        // Any other stop that no tasklet has is shown on the host's thread too, and there a step is any tasklet's.
        const debug::Stop& stop = debugger.stop();
        const bool isHosts = motion != Motion::Continue && thread == kHostThread && debugger.call() &&
                             (stop.call != 0 || stop.tasklet != engine::kNoTasklet);
        travel(stop.record, [&] {
            isHosts ? debugger.moveHost(motion, direction, interrupt_)
                    : debugger.move(motion, direction, taskletOf(thread), interrupt_);
        });
    };
    return {{"allThreadsContinued", true}};
}

void Session::travel(std::uint64_t from, const std::function<void()>& move) {
    editor_.whileMoving(inspection_.value().threads());
    move();
    console_.catchUp(*target_, from, lineOrigin_, interrupt_);
    editor_.whileMoving(nullptr);
    announceStop();
}

Json Session::goTo(const Json& arguments) {
    const Json& record = arguments.at("record");
    if (!record.is_number_unsigned())
        throw base::Error("`record` must be a whole number, 0 or above");
    if (const std::string dpu = arguments.value("dpu", target_->dpu().name); dpu != target_->dpu().name)
        switchDpu(dpu);
    else
        afterAnswer_ = [this] { announceStop(); };
    target_->debugger().visit(record);
    return Json::object();
}

Json Session::switchDpu(const std::string& dpu) {
    auto target = std::make_unique<Target>(*target_, dpu, leaving_);
    debug::Debugger &from = target_->debugger(), &to = target->debugger();
    if (from.stop().reason == debug::Stop::Reason::End)
        to.goToEnd();
    else if (const debug::WholeRun::Call* call = from.call())
        to.goToCall(*call);
    else
        to.enter();
    adopt(std::move(target));
    hasSwitched_ = true;
    afterAnswer_ = [this] {
        catchUp();
        announceStop();
    };
    return Json::object();
}

void Session::announceStop() {
    inspection_.emplace(*target_, lineOrigin_, columnOrigin_);
    const debug::Stop& stop = target_->debugger().stop();
    const bool isRace = std::ranges::any_of(
        stop.findings, [](const rules::Finding* finding) { return finding->first.otherTasklet != engine::kNoTasklet; });
    const std::uint32_t launch = target_->debugger().launch();
    Json body{{"reason", kReasons.at(static_cast<std::size_t>(stop.reason))},
              {"threadId", threadOf(stop.tasklet)},
              {"allThreadsStopped", true},
              {"record", stop.record},
              {"hasOtherSide", isRace},
              {"dpu", target_->dpu().name},
              {"launch", launch}};
    if (stop.reason != debug::Stop::Reason::End)
        body["description"] =
            base::concat("DPU ", target_->dpu().name, launch != 0 ? base::concat(", launch ", launch) : "");
    if (stop.breakpoint != 0)
        body["hitBreakpointIds"] = {stop.breakpoint};
    if (!stop.findings.empty())
        body["description"] = stop.findings.front()->rule;
    if (!stop.message.empty()) {
        body["text"] = stop.message;
        console_.say(target_->withLinks(stop.message) + '\n');
    }
    emit("stopped", body);
}

} // namespace dpucheck::dap
