// The handlers of the editor's messages. They run on the protocol thread and never wait for a replay.

#include "server/server.h"

#include "base/error.h"
#include "base/text.h"
#include "base/uri.h"
#include "check/starter_config.h"
#include "server/features/hover.h"
#include "server/features/quick_fixes.h"
#include "server/text/paths.h"
#include "server/workspace/folders.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCheckTrace = "dpucheck.checkTrace";
constexpr std::string_view kClear = "dpucheck.clear";
constexpr std::string_view kRecheck = "dpucheck.recheck";
constexpr std::string_view kStop = "dpucheck.stop";
constexpr std::string_view kCreateConfig = "dpucheck.createConfig";
/// Stands for a quick fix, for editors that take only commands.
constexpr std::string_view kApplyFix = "dpucheck.applyFix";
constexpr int kIncrementalSync = 2;

std::vector<fs::path> foldersOf(const Json& list) {
    std::vector<fs::path> folders;
    for (const Json& folder : list)
        if (const std::optional<fs::path> path = base::pathOf(textAt(folder, {"uri"})))
            folders.push_back(*path);
    return folders;
}

std::vector<fs::path> initialFolders(const Json& params) {
    std::vector<fs::path> folders = foldersOf(member(params, {"workspaceFolders"}));
    if (!folders.empty())
        return folders;
    if (member(params, {"rootUri"}).is_string()) {
        if (const std::optional<fs::path> root = base::pathOf(textAt(params, {"rootUri"})))
            folders.push_back(*root);
    } else if (member(params, {"rootPath"}).is_string()) {
        folders.push_back(fs::absolute(textAt(params, {"rootPath"})));
    }
    return folders;
}

/// A command's first argument, a URI or a path; empty if there is none.
fs::path pathArgument(const Json& arguments) {
    const std::string name = arguments.is_array() && !arguments.empty() ? arguments[0].get<std::string>() : "";
    return base::pathOf(name).value_or(name);
}

class Server {
public:
    explicit Server(const framing::Endpoint& endpoint) : transport_(endpoint) {
        onRequest("initialize", &Server::initialize);
        onRequest("shutdown", &Server::shutdown);
        onRequest("workspace/executeCommand", &Server::executeCommand);
        onRequest("textDocument/hover", &Server::hover);
        onRequest("textDocument/completion", &Server::complete);
        onRequest("textDocument/codeAction", &Server::codeActions);
        onRequest("textDocument/codeLens", &Server::codeLenses);
        onRequest("dpucheck/idle", &Server::idle);
        onRequest("dpucheck/findings", &Server::findings);
        onRequest("dpucheck/hotLines", &Server::hotLines);
        onRequest("dpucheck/page", &Server::page);
        onNotification("initialized", &Server::initialized);
        onNotification("workspace/didChangeWorkspaceFolders", &Server::changeFolders);
        onNotification("window/workDoneProgress/cancel", &Server::cancelProgress);
        onNotification("textDocument/didOpen", &Server::open);
        onNotification("textDocument/didChange", &Server::change);
        onNotification("textDocument/didClose", &Server::close);
    }

    int run() {
        transport_.run([this](const Frame& frame) { rpc_.receive(frame); });
        return rpc_.wasShutDown() ? 0 : 1;
    }

private:
    void onRequest(const std::string& method, void (Server::*handler)(const Json&, const Rpc::Reply&)) {
        rpc_.onRequest(method, std::bind_front(handler, this));
    }

    void onNotification(const std::string& method, void (Server::*handler)(const Json&)) {
        rpc_.onNotification(method, std::bind_front(handler, this));
    }

    void initialize(const Json& params, const Rpc::Reply& reply) {
        if (!params.is_object())
            throw RpcError(ErrorCode::InvalidParams, "`initialize` takes an object");
        initialFolders_ = initialFolders(params);
        client_.setCapabilities(member(params, {"capabilities"}));
        abilities_ = Abilities::of(member(params, {"capabilities"}));
        const Json& offered = member(params, {"capabilities", "general", "positionEncodings"});
        const auto chosen = std::find_if(offered.begin(), offered.end(),
                                         [](const Json& name) { return name == "utf-8" || name == "utf-16"; });
        const bool isUtf8 = chosen != offered.end() && *chosen == "utf-8";
        sources_.setEncoding(isUtf8 ? Encoding::Utf8 : Encoding::Utf16);

        Json capabilities;
        capabilities["positionEncoding"] = isUtf8 ? "utf-8" : "utf-16";
        capabilities["textDocumentSync"] = {{"openClose", true}, {"change", kIncrementalSync}};
        capabilities["hoverProvider"] = true;
        capabilities["completionProvider"]["triggerCharacters"] = Json::array({"."});
        capabilities["codeActionProvider"] =
            abilities_.takesCodeActions ? Json{{"codeActionKinds", Json::array({"quickfix"})}} : Json(true);
        capabilities["codeLensProvider"]["resolveProvider"] = false;
        capabilities["executeCommandProvider"]["commands"] = {kCheckTrace, kClear, kRecheck, kCreateConfig, kStop};
        if (!abilities_.takesCodeActions)
            capabilities["executeCommandProvider"]["commands"].push_back(kApplyFix);
        capabilities["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
        reply({{"capabilities", capabilities}, {"serverInfo", {{"name", "dpucheck"}, {"version", DPUCHECK_VERSION}}}});
    }

    void initialized(const Json& /*params*/) { folders_.change(std::exchange(initialFolders_, {})); }

    void shutdown(const Json& /*params*/, const Rpc::Reply& reply) {
        folders_.stop();
        reply(nullptr);
    }

    void changeFolders(const Json& params) {
        folders_.change(foldersOf(member(params, {"event", "added"})), foldersOf(member(params, {"event", "removed"})));
    }

    void open(const Json& params) {
        const std::optional<fs::path> file = documentOf(params);
        if (!file)
            return;
        sources_.open(*file, textAt(params, {"textDocument", "uri"}), textAt(params, {"textDocument", "text"}));
        // With no folder open, a config still says where the file's project is.
        if (folders_.empty())
            if (const std::optional<fs::path> config = rules::findConfig(file->parent_path()))
                folders_.change({config->parent_path()});
        client_.forget(sources_.uri(*file));
        folders_.textChanged(*file);
    }

    void change(const Json& params) {
        const std::optional<fs::path> file = documentOf(params);
        if (!file)
            return;
        for (const Json& edit : member(params, {"contentChanges"})) {
            std::optional<Range> range;
            if (!member(edit, {"range"}).is_null())
                range = rangeFrom(member(edit, {"range"}));
            sources_.change(*file, range, textAt(edit, {"text"}));
        }
        folders_.textChanged(*file);
    }

    void close(const Json& params) {
        if (const std::optional<fs::path> file = documentOf(params)) {
            sources_.close(*file);
            folders_.textChanged(*file);
        }
    }

    void hover(const Json& params, const Rpc::Reply& reply) {
        const std::optional<fs::path> file = documentOf(params);
        const Position position = positionFrom(member(params, {"position"}));
        if (!file)
            return reply(nullptr);
        const Json onFindings = hoverOnFindings(folders_.findingsIn(*file), position, abilities_);
        reply(onFindings.is_null() ? folders_.drafts().hover(*file, position, abilities_) : onFindings);
    }

    void complete(const Json& params, const Rpc::Reply& reply) {
        const std::optional<fs::path> file = documentOf(params);
        const Position position = positionFrom(member(params, {"position"}));
        reply(file ? folders_.drafts().complete(*file, position, abilities_) : Json());
    }

    void codeActions(const Json& params, const Rpc::Reply& reply) {
        const std::optional<fs::path> file = documentOf(params);
        const Range range = rangeFrom(member(params, {"range"}));
        const Json& kinds = member(params, {"context", "only"});
        Json actions = Json::array();
        if (!file || (kinds.is_array() && std::find(kinds.begin(), kinds.end(), "quickfix") == kinds.end()))
            return reply(actions);
        offeredEdits_.clear();
        std::set<std::string> offered;
        for (const Diagnostic& finding : folders_.findingsIn(*file)) {
            if (!finding.spot.range.touches(range))
                continue;
            for (Json& action : quickFixesFor(finding, *file, sources_, abilities_)) {
                action["diagnostics"] = Json::array({client_.toJson(finding)});
                if (offered.insert(action["edit"].dump(-1, ' ', false, Json::error_handler_t::replace)).second)
                    actions.push_back(abilities_.takesCodeActions ? std::move(action) : commandOf(action));
            }
        }
        reply(actions);
    }

    /// The edit stays here, so that the command can apply nothing but what was offered.
    Json commandOf(const Json& action) {
        offeredEdits_.push_back(action["edit"]);
        return {
            {"title", action["title"]}, {"command", kApplyFix}, {"arguments", Json::array({offeredEdits_.size() - 1})}};
    }

    void applyFix(const Json& arguments) {
        if (!arguments.is_array() || arguments.empty() || !arguments[0].is_number_unsigned() ||
            arguments[0] >= offeredEdits_.size())
            throw RpcError(ErrorCode::InvalidParams, "this fix is no longer offered");
        rpc_.request("workspace/applyEdit", {{"edit", offeredEdits_[arguments[0].get<std::size_t>()]}}, [] {});
    }

    void codeLenses(const Json& params, const Rpc::Reply& reply) {
        const std::optional<fs::path> file = documentOf(params);
        reply(file ? folders_.codeLenses(*file) : Json::array());
    }

    void hotLines(const Json& params, const Rpc::Reply& reply) {
        const std::optional<fs::path> file = documentOf(params);
        reply(file ? folders_.hotLines(*file) : Json::array());
    }

    void page(const Json& /*params*/, const Rpc::Reply& reply) { reply(folders_.page()); }

    void cancelProgress(const Json& params) {
        if (client_.isCurrentProgress(member(params, {"token"})))
            folders_.cancelChecks();
    }

    void executeCommand(const Json& params, const Rpc::Reply& reply) {
        const std::string command = textAt(params, {"command"});
        if (command == kCreateConfig)
            return reply(createConfig(member(params, {"arguments"})));
        if (command == kCheckTrace)
            checkTrace(member(params, {"arguments"}));
        else if (command == kClear)
            folders_.workspace().clear();
        else if (command == kRecheck)
            folders_.workspace().recheck();
        else if (command == kStop)
            folders_.stopRuns();
        else if (command == kApplyFix)
            applyFix(member(params, {"arguments"}));
        else
            throw RpcError(ErrorCode::InvalidParams, base::concat("unknown command `", command, "`"));
        idle(params, reply);
    }

    std::string createConfig(const Json& arguments) {
        const std::optional<fs::path> project = folders_.projectOf(resolved(pathArgument(arguments)));
        if (!project)
            throw RpcError(ErrorCode::InvalidParams,
                           base::concat("open a folder first: ", rules::kConfigFileName, " belongs in one"));
        const std::optional<fs::path> file = rules::findConfig(*project);
        if (!file)
            check::writeStarterConfig(*project);
        return sources_.uri(file.value_or(*project / rules::kConfigFileName));
    }

    void checkTrace(const Json& arguments) {
        const fs::path trace = pathArgument(arguments);
        if (!trace.is_absolute())
            throw RpcError(ErrorCode::InvalidParams,
                           base::concat(kCheckTrace, " takes the URI or absolute path of a trace"));
        check::TraceList list;
        list.addNamed(trace, "", adapters::ProjectFiles(trace.parent_path()));
        if (list.files.empty() && !list.problems.empty())
            throw RpcError(ErrorCode::InvalidParams, list.problems.front().lineInEditor());
        if (folders_.empty())
            folders_.change({trace.parent_path()});
        folders_.workspace().checkTrace(resolved(trace));
    }

    void idle(const Json& /*params*/, const Rpc::Reply& reply) {
        folders_.whenIdle([reply] { reply(nullptr); });
    }

    void findings(const Json& /*params*/, const Rpc::Reply& reply) { reply(findingsToJson(folders_.diagnostics())); }

    framing::Transport transport_;
    Rpc rpc_{[this](std::string_view body) { transport_.send(body); }, [this] { transport_.close(); }};
    Client client_{rpc_};
    Abilities abilities_;
    Sources sources_;
    Folders folders_{transport_, client_, sources_};
    std::vector<fs::path> initialFolders_;
    std::vector<Json> offeredEdits_;
};

} // namespace

int serve(const framing::Endpoint& endpoint) {
    return Server(endpoint).run();
}

} // namespace dpucheck::server
