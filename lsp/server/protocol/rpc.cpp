#include "server/protocol/rpc.h"

#include "base/text.h"
#include "server/protocol/wire.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

bool isId(const Json& id) {
    return id.is_string() || id.is_number();
}

} // namespace

void Rpc::receive(const Frame& frame) {
    if (!frame.error.empty())
        return fail(nullptr, ErrorCode::ParseError, frame.error);
    const Json message = Json::parse(frame.body, nullptr, false);
    if (message.is_discarded())
        return fail(nullptr, ErrorCode::ParseError, "the message is not valid JSON");

    const Json& id = member(message, {"id"});
    const Json& method = member(message, {"method"});
    if (method.is_string() && isId(id))
        handleRequest(id, method.get<std::string>(), member(message, {"params"}));
    else if (method.is_string() && !message.contains("id"))
        handleNotification(method.get<std::string>(), member(message, {"params"}));
    else if (method.is_null() && (message.contains("result") || message.contains("error")))
        handleResponse(id, message.contains("error"));
    else
        fail(isId(id) ? id : Json(), ErrorCode::InvalidRequest, "the message is no request, response or notification");
}

void Rpc::handleRequest(const Json& id, const std::string& method, const Json& params) {
    const bool isInitialize = method == "initialize";
    if (phase_ == Phase::ShutDown)
        return fail(id, ErrorCode::InvalidRequest, "the server has been shut down");
    if (phase_ == Phase::New && !isInitialize)
        return fail(id, ErrorCode::ServerNotInitialized, "the first request must be `initialize`");
    if (phase_ == Phase::Running && isInitialize)
        return fail(id, ErrorCode::InvalidRequest, "the server is already initialized");
    const auto handler = requests_.find(method);
    if (handler == requests_.end())
        return fail(id, ErrorCode::MethodNotFound, base::concat("unknown method `", method, "`"));

    if (method == "shutdown") {
        phase_ = Phase::ShutDown;
        while (!unanswered_.empty())
            fail(Json::parse(*unanswered_.begin()), ErrorCode::RequestCancelled, "the server is shutting down");
    }
    unanswered_.insert(id.dump());
    try {
        handler->second(params, [this, key = id.dump()](const Json& result) {
            if (unanswered_.erase(key) > 0)
                send({{"id", Json::parse(key)}, {"result", result}});
        });
        if (isInitialize)
            phase_ = Phase::Running;
    } catch (const RpcError& error) {
        fail(id, error.code, error.what());
    } catch (const Json::exception& error) {
        fail(id, ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
        fail(id, ErrorCode::InternalError, error.what());
    }
}

void Rpc::handleNotification(const std::string& method, const Json& params) {
    if (method == "exit")
        return exit_();
    if (phase_ != Phase::Running)
        return;
    if (method == "$/cancelRequest") {
        if (const Json& id = member(params, {"id"}); isId(id) && unanswered_.contains(id.dump()))
            fail(id, ErrorCode::RequestCancelled, "cancelled");
        return;
    }
    const auto handler = notifications_.find(method);
    if (handler == notifications_.end())
        return;
    try {
        handler->second(params);
    } catch (const std::exception& error) {
        notify("window/logMessage", {{"type", 1}, {"message", base::concat("Ignored `", method, "`: ", error.what())}});
    }
}

void Rpc::handleResponse(const Json& id, bool isError) {
    if (!id.is_number_integer())
        return;
    if (const auto entry = sent_.extract(id.get<std::int64_t>()); entry && !isError)
        entry.mapped()();
}

void Rpc::notify(std::string_view method, Json params) {
    if (phase_ != Phase::ShutDown)
        send({{"method", method}, {"params", std::move(params)}});
}

void Rpc::request(std::string_view method, Json params, std::function<void()> accepted) {
    sent_[nextId_] = std::move(accepted);
    Json message = {{"id", nextId_++}, {"method", method}};
    if (!params.is_null())
        message["params"] = std::move(params);
    send(std::move(message));
}

void Rpc::fail(const Json& id, ErrorCode code, std::string_view message) {
    unanswered_.erase(id.dump());
    send({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", withoutLinks(std::string(message))}}}});
}

void Rpc::send(Json message) {
    message["jsonrpc"] = "2.0";
    // Names in traces and sources need not be UTF-8.
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace dpucheck::server
