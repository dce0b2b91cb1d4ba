const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("thesisbook").get("command");
  const pattern = "**/{policy,theses,holdings,reviews}/**/*.{yaml,md,csv}";
  const options = { documentSelector: [{ scheme: "file", pattern }] };
  client = new LanguageClient("thesisbook", "Thesisbook", { command, args: ["lsp"] }, options);
  return client.start();
};

exports.deactivate = () => client?.stop();
