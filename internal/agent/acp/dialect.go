package acp

import (
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// dialect is what the protocol leaves to each program.
type dialect struct {
	name string
	// program begins the name of its command, and is part of the name that it gives itself.
	// scope comes before it there, if another program goes by the same name.
	program, scope string
	// planModes and askModes are names of modes, best first. In the latter it asks before it acts.
	planModes, askModes []string
	// settings are the config options, besides its mode, that decide what it may do.
	settings []dial
	// allow and reject are the ids of the options that decide one call. Without
	// them, an option is taken only if it is the only one of its kind.
	allow, reject sdk.PermissionOptionId
	// planTitle begins the title of its request to leave plan mode, if that has no kind to know it by.
	planTitle string
	// planIn says where such a request has the plan.
	planIn source
	// planOption begins the ids of that request's options which are alternative approaches.
	planOption string
	// planTag names the tag in which its model writes a plan, which the program makes into that request.
	planTag string
	// planFile is for a program that makes no such request. Its model saves a plan under this name, in its session's folder.
	planFile string
	// replies says that a plan may come as a plain reply.
	replies bool
	// folder holds its own plan files, under the home folder.
	folder string
	// modeNotice begins a piece of text that is really a change of mode.
	modeNotice string
	// asides begin the pieces of text that are its own and not its model's, and tell people nothing.
	asides []string
	// complains reports whether a piece of text may be an error of its own, which it has no other way to report.
	complains func(text string, message *sdk.MessageId) bool
	// diffsEveryFile says that an edit comes with a diff for each of its locations, unless one is too large.
	diffsEveryFile bool
	// preamble is a form's message that adds nothing to its questions.
	preamble string
	// ownWordsSuffix, added to a question's key in a form, gives the field for an answer that is
	// none of the choices. otherChoice is a choice that only points to that field.
	ownWordsSuffix, otherChoice string
	// env makes it ask before it acts, unless the variable is set already.
	env string
	// meta does the same, as a new session's _meta.
	meta sdk.Meta
	// login is how a person signs in to it.
	login string
}

func dialects() []dialect {
	plan, ask, readOnly := []string{"plan"}, []string{"default"}, []string{"read-only"}
	return []dialect{
		{
			name: "Kimi Code", program: "kimi", planModes: plan, askModes: ask, allow: "approve_once", reject: "reject",
			planTitle: "ExitPlanMode", planIn: inContent, planOption: "plan_opt_", folder: ".kimi-code", login: "kimi login",
		},
		{
			name: "Claude", program: "claude", planModes: plan, askModes: ask, allow: "allow-once", reject: "reject",
			folder: ".claude", login: "claude", preamble: "Please answer the following questions.", ownWordsSuffix: "_custom",
			// Otherwise a model, and not the client, would judge its commands while it plans.
			meta: sdk.Meta{"claudeCode": json.RawMessage(`{"options":{"settings":{"useAutoModeDuringPlan":false}}}`)},
		},
		{
			name: "Qwen Code", program: "qwen", planModes: plan, askModes: ask, allow: "proceed_once", reject: "cancel",
			folder: ".qwen", login: "qwen",
		},
		{
			name: "Gemini CLI", program: "gemini", planModes: plan, askModes: ask, allow: "proceed_once", reject: "cancel",
			planTitle: "Requesting plan approval for: ", planIn: inFile, folder: ".gemini", modeNotice: "[MODE_UPDATE] ", login: "gemini",
		},
		{
			name: "OpenCode", program: "opencode", planModes: plan, askModes: []string{"build"}, allow: "once", reject: "reject",
			replies: true, folder: ".local/share/opencode", login: "opencode auth login",
			env: `OPENCODE_PERMISSION={"bash":"ask","edit":"ask"}`,
		},
		{
			// Its plan mode is only a prompt, so it is kept read-only there too. Zed's adapter
			// of the same name has no plan mode, and is left to the default.
			name: "Codex", program: "codex-acp", scope: "@agentclientprotocol/", planModes: readOnly, askModes: readOnly,
			settings: []dial{{option: "collaboration_mode", plan: "plan", ask: "default"}}, allow: "allow_once", reject: "cancel",
			planTag: "proposed_plan", login: "codex login", complains: codexComplains, diffsEveryFile: true,
			preamble: "Codex needs your input to continue.", ownWordsSuffix: "_note", otherChoice: "None of the above",
		},
		{
			name: "Copilot CLI", program: "copilot", planModes: plan, askModes: []string{"agent"},
			settings: []dial{{option: "allow_all", plan: "off", ask: "off"}}, allow: "allow_once", reject: "reject_once",
			planFile: "plan.md", replies: true, login: "copilot login", complains: copilotComplains,
			asides: []string{"Info: Operation cancelled by user", "Info: /"},
		},
	}
}

// codexComplains reports whether a piece of Codex's text is an error of its own. Only the model's
// words have a message id, and the rest are errors but for a few notices.
func codexComplains(text string, message *sdk.MessageId) bool {
	return message == nil && !hasAnyPrefix(text, []string{"Warning: ", "Config warning: ", "*Context compacted"})
}

func copilotComplains(text string, _ *sdk.MessageId) bool { return strings.HasPrefix(text, "Error: ") }

// dialectOf returns the dialect of the program that gave info, or else the default under the given name.
func dialectOf(info *sdk.Implementation, name string) dialect {
	for _, d := range dialects() {
		if info != nil && strings.Contains(strings.ToLower(info.Name), d.scope+d.program) {
			return d
		}
	}
	return dialect{name: name, planModes: []string{"plan", "architect", "read-only"}, askModes: []string{"default", "manual", "ask"}, replies: true}
}

func (d dialect) known() bool { return d.program != "" }

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// option finds the option that allows, or rejects, one call and nothing more.
func (d dialect) option(options []sdk.PermissionOption, allow bool) (sdk.PermissionOptionId, bool) {
	id, kind := d.reject, sdk.PermissionOptionKindRejectOnce
	if allow {
		id, kind = d.allow, sdk.PermissionOptionKindAllowOnce
	}
	fitting := slices.DeleteFunc(slices.Clone(options), func(o sdk.PermissionOption) bool {
		return o.Kind != kind || id != "" && o.OptionId != id || strings.Contains(strings.ToLower(string(o.OptionId)), "always")
	})
	if len(fitting) != 1 {
		return "", false
	}
	return fitting[0].OptionId, true
}
