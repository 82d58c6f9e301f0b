// An HTTP server on 127.0.0.1 that plays a script, and a model that talks to it without ever sleeping.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/descriptor.h"
#include "generate/models/model.h"
#include "http/client.h"

namespace cairn::generate::models {

struct Answer {
  int status = 200;
  std::string body;
  http::Headers headers;
  bool stays_open = false;  ///< Until the client leaves.
};

struct Received {
  std::string target;
  http::Headers headers;
  Json body;
};

class ScriptedServer {
 public:
  /// One answer for each request; the last is repeated. A status of 0 closes the connection without a word.
  explicit ScriptedServer(std::vector<Answer> script);
  ~ScriptedServer();

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] std::vector<Received> received() const;
  /// Keeps the port, and refuses connections to it.
  void stop();

 private:
  void serve(const Descriptor& client);

  std::vector<Answer> script_;
  Descriptor listener_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<Received> received_;
  std::thread thread_;
};

[[nodiscard]] Request question();
[[nodiscard]] Request question_with_tool();

/// A stream of these events' data.
[[nodiscard]] Answer stream(const std::vector<std::string>& events);
/// OpenAI's stream of these deltas.
[[nodiscard]] Answer chat(const std::vector<std::string>& deltas, const std::string& finish_reason = "stop");
[[nodiscard]] Answer saying(const std::string& text);
[[nodiscard]] Answer error(int status, const std::string& message, const std::string& code = "");

/// What asking throws. The test fails if it does not.
[[nodiscard]] Unavailable failure_of(Model& model, const Request& request = question());

struct Conversation {
  explicit Conversation(std::vector<Answer> script, const std::string& model_name = "openai:m");

  [[nodiscard]] Reply ask(const Request& request = question()) const { return model->ask(request); }
  [[nodiscard]] Json sent(std::size_t number) const { return server.received().at(number).body; }

  ScriptedServer server;
  std::vector<double> waits;
  std::vector<std::string> announced;
  std::unique_ptr<Model> model;
};

inline Json operator""_js(const char* text, std::size_t size) { return Json::parse(std::string(text, size)); }

}  // namespace cairn::generate::models
