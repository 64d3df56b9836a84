#pragma once

#include "rules/config/config.h"

namespace dpucheck::rules {

class Docket;
class HostTrail;
class Scene;

/// Runs the rules over the events of one DPU. Every config and every program loaded, must outlive it.
class Judge : public engine::Observer {
public:
    /// The project-relative path of `program.files[file]`.
    using DisplayPath = std::function<std::string(const engine::Program& program, std::uint32_t file)>;
    /// `Off` asks for every event and evaluates every rule on it. The hits are the same.
    enum class Gating : std::uint8_t { On, Off };

    Judge(const Config& config, std::string dpu, DisplayPath displayPath, Gating gating = Gating::On);
    ~Judge() override;

    /// In the order in which they first happened.
    std::vector<Hit> hits() const;
    /// Grows whenever `hits` gains one.
    std::size_t revision() const;
    /// As in a Report.
    std::set<std::string> hiders() const;
    HostTrail& host();
    /// For the programs that are loaded from now on. `known` is another judge's docket for the next of them.
    void use(const Config& config, std::shared_ptr<const Docket> known = nullptr);
    /// That of the program just loaded, if the judges of all DPUs would make the same one and want the same events.
    std::shared_ptr<const Docket> commonDocket() const;
    /// `deliver`, without a replay.
    void judge(const engine::Event& event, const Scene& scene);

    void programLoaded(const engine::Program& program) override;
    void launchStarted() override;
    void deliver(const engine::Event& event, const engine::Inspector& inspector) override;
    bool wantsAccessesAt(dpu::Pc pc, bool write, std::uint32_t size) override;
    bool wantsAccessesTo(engine::Object::Kind kind, const engine::Global* global) override;
    bool wantsOrdinary(engine::EventKind kind) override;
    bool wantsOrdinaryStack(int tasklet, std::uint32_t capacity) override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace dpucheck::rules
