package acp

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/show"
	"planroom/planmode"
)

// tool is all that the program has said of one call, which comes in pieces.
type tool struct {
	// id is unique in the session, which the program's own is not.
	id          string
	name, title string
	kind        sdk.ToolKind
	status      sdk.ToolCallStatus
	input       map[string]any
	output      json.RawMessage
	content     []sdk.ToolCallContent
	locations   []sdk.ToolCallLocation
	// printed is a command's output, which Codex sends piece by piece in _meta.
	printed string

	// started and completed say what people have been shown, and shown under which name.
	started, completed bool
	shown              string
}

func patch[T any](field *T, p sdk.Patch[T]) {
	if value, ok := p.Value(); ok {
		*field = value
	}
}

func (t *tool) apply(u sdk.ToolCallUpdate) {
	patch(&t.name, u.Name)
	patch(&t.title, u.Title)
	patch(&t.kind, u.Kind)
	patch(&t.status, u.Status)
	patch(&t.output, u.RawOutput)
	patch(&t.content, u.Content)
	patch(&t.locations, u.Locations)

	var piece struct{ Data string }
	if meta, _ := u.Meta.Value(); len(t.printed) <= show.MaxOutput && meta.Get("terminal_output_delta", &piece) == nil {
		t.printed += piece.Data
	}

	raw, ok := u.RawInput.Value()
	if texts := t.texts(); !ok && len(t.input) == 0 && len(texts) == 1 && !t.finished() {
		raw = json.RawMessage(texts[0]) // Kimi Code streams its arguments as text
	}
	var input map[string]any
	if json.Unmarshal(raw, &input) == nil && len(input) > 0 {
		if description := t.field("description"); description != "" && input["description"] == nil {
			input["description"] = description // Copilot CLI's request leaves it out, but has it as the title
		}
		t.input = input
	}
}

func (t *tool) finished() bool {
	return t.status == sdk.ToolCallStatusCompleted || t.status == sdk.ToolCallStatusFailed
}

func (t *tool) changesFiles() bool {
	return t.kind == sdk.ToolKindEdit || t.kind == sdk.ToolKindDelete || t.kind == sdk.ToolKindMove
}

// label is a short name. A title is often the whole command, or the model's description of it.
func (t *tool) label() string {
	word := t.title
	if strings.ContainsAny(word, " /\n") || t.kind == sdk.ToolKindExecute && (word == t.field("command") || word == t.field("description")) {
		word = ""
	}
	return show.Prefix(cmp.Or(strings.TrimSpace(t.name), word, string(t.kind), "tool"), planmode.MaxToolName)
}

// gist names the call in a sentence.
func (t *tool) gist() string { return show.Prefix(cmp.Or(t.field("command"), t.title, t.label()), 300) }

func (t *tool) field(name string) string {
	text, _ := t.input[name].(string)
	return text
}

func (t *tool) texts() []string {
	var texts []string
	for _, c := range t.content {
		if c.Content != nil && c.Content.Content.Text != nil {
			texts = append(texts, c.Content.Content.Text.Text)
		}
	}
	return texts
}

// proposal is the whole of what the call would do, under the names that pages know.
func (t *tool) proposal() json.RawMessage {
	fields := map[string]any{}
	maps.Copy(fields, t.input)
	var diff strings.Builder
	for _, d := range t.diffs() {
		from, before, to := nowhere, "", d.Path
		if d.OldText != nil {
			from, before = d.Path, *d.OldText
		}
		if string(d.Meta["kind"]) == `"delete"` { // Codex's word, for which the protocol has none
			to = nowhere
		}
		diff.WriteString(udiff.Unified(from, to, before, d.NewText))
		// The diff says the same, and better.
		maps.DeleteFunc(fields, func(name string, value any) bool {
			return name != "command" && (value == d.NewText || value == before)
		})
	}
	switch {
	case diff.Len() > 0:
		fields["diff"] = diff.String()
	case len(fields) > 0, t.title == "":
	case t.kind == sdk.ToolKindExecute && !t.finished():
		fields["command"] = t.title
	default:
		fields["action"] = t.title
	}
	switch files := t.files(); {
	case len(files) == 0, !t.changesFiles() && diff.Len() == 0, t.field("path")+t.field("file_path") != "":
	case len(files) == 1:
		fields["file_path"] = files[0]
		delete(fields, "fileName")
	default:
		fields["files"] = strings.Join(files, "\n")
	}
	if details := strings.Join(t.texts(), "\n"); len(t.input) == 0 && details != "" && !t.finished() {
		fields["details"] = details
	}
	encoded, _ := json.Marshal(fields) // it was decoded from JSON
	return encoded
}

// result is what the call printed.
func (t *tool) result() string {
	text := cmp.Or(strings.Join(t.texts(), "\n"), t.printed)
	if text == "" && json.Unmarshal(t.output, &text) != nil {
		var worded struct{ Content, Message string }
		_ = json.Unmarshal(t.output, &worded) // any other shape is shown as it is
		text = cmp.Or(worded.Content, worded.Message, string(t.output))
	}
	return show.Clip(text, show.MaxOutput)
}
