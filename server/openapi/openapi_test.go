package openapi

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/wire"
	"planroom/planmode"
)

// The tests of internal/e2e/api check what the server is seen to say. These two
// cover the fields and names that none of them provokes.

func TestSchemasHaveTheFieldsOfTheirTypes(t *testing.T) {
	t.Parallel()
	var doc struct {
		Components struct{ Schemas map[string]schema }
	}
	read(t, &doc)
	for names, value := range map[string]any{
		"Session": wire.Session{}, "Sessions": wire.Sessions{}, "NewSession": wire.NewSession{}, "Turn": planmode.Turn{},
		"NewMessage": planmode.SendMessage{}, "Cancel": planmode.Cancel{}, "Interrupt": planmode.Interrupt{}, "WaitingCall": wire.WaitingCall{},
		"Plan": planmode.Plan{}, "Step Evidence Doubts": planmode.Step{}, "PlanFact": planmode.Fact{}, "Review Guards": planmode.Review{},
		"Record": wire.Record{}, "RecordEntry": wire.RecordEntry{}, "RecordStep": wire.RecordStep{}, "Attempt": wire.Attempt{},
		"Found": wire.Found{}, "Hit": wire.Hit{},

		"Call": planmode.Call{}, "NewCall": planmode.MakeCall{}, "Result": planmode.Result{}, "PlanOption": planmode.PlanOption{},
		"EnterArguments": planmode.EnterArguments{}, "ExitArguments": planmode.ExitArguments{},
		"FinishArguments": planmode.FinishArguments{}, "AskArguments": planmode.AskArguments{},
		"ToolArguments": planmode.ToolArguments{}, "ExternalReport": planmode.ReportExternal{}, "Verdict": planmode.Verdict{},

		"Prompt EnterPrompt ExitPrompt StepPrompt AskPrompt ToolPrompt":            planmode.Prompt{},
		"CallRef EnterResponse ExitResponse StepResponse AskResponse ToolResponse": planmode.Response{},

		"Event": planmode.Event{}, "Actor": planmode.Actor{}, "CallRef CallClosed": planmode.CallClosed{},
		"Progress": planmode.Progress{}, "CallRef PlanEdited": planmode.PlanEdited{}, "SessionCreated": planmode.SessionCreated{},
		"UserMessage": planmode.UserMessage{}, "TextDelta": planmode.TextDelta{}, "ToolUse": planmode.ToolUse{},
		"StepOutput": planmode.StepOutput{}, "TurnEnded": planmode.TurnEnded{}, "TokenUsage": planmode.TokenUsage{},
		"Tokens": planmode.TokenUsage{}, "HelloFrame EventsFrame DeltaFrame": wire.Frame{},
		"PresenceFrame": wire.Presence{}, "WaitingFrame": wire.Inbox{},

		"Comment": planmode.Comment{}, "Remark": planmode.Remark{}, "Anchor": planmode.Anchor{}, "NewComment": planmode.AddComment{},
		"NewReply": planmode.ReplyToComment{}, "CommentChange": planmode.ResolveComment{}, "CommentAdded": planmode.CommentAdded{},
		"CommentChanged": planmode.CommentChanged{}, "CommentsMoved": planmode.CommentsMoved{},

		"Setup": planmode.Setup{}, "Workspace": planmode.Workspace{}, "AttemptSeen": planmode.Accept{}, "Diff Doubts": wire.Diff{},
		"EvidenceReport Doubts": planmode.ReportEvidence{}, "FileChange ChangedFile": planmode.FileChange{}, "Hunk": planmode.Hunk{},
		"EvidenceReported Evidence Doubts": planmode.EvidenceReported{}, "Check": planmode.Check{}, "DiffCounts": planmode.Counts{},
		"CheckChanged": planmode.CheckChanged{}, "OutsideChanged": planmode.OutsideChanged{}, "StepAccepted": planmode.StepAccepted{}, "DiffLine": planmode.DiffLine{},
		"Redo": planmode.Redo{}, "StepReopened": planmode.StepReopened{}, "Undo": planmode.Undo{}, "UndoReport": planmode.ReportUndo{}, "StepUndone Undo": planmode.StepUndone{},

		"Scope Allowance": planmode.Allowance{}, "ToolAllowed": planmode.ToolAllowed{},

		"Sharing": wire.Sharing{}, "Link": planmode.Link{}, "NewShareLink": wire.NewShareLink{},
		"Runner": wire.Runner{}, "Registration": wire.Registration{},
		"User": wire.User{}, "Users": wire.Users{}, "UserChange": wire.UserChange{}, "NewToken": wire.NewToken{},
	} {
		var documented, tagged []string
		for name := range strings.FieldsSeq(names) {
			documented = slices.AppendSeq(documented, maps.Keys(doc.Components.Schemas[name].Properties))
		}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				tagged = append(tagged, name)
			}
		}
		slices.Sort(documented)
		slices.Sort(tagged)
		if diff := cmp.Diff(tagged, slices.Compact(documented)); diff != "" {
			t.Errorf("fields (-%T +%s):\n%s", value, names, diff)
		}
	}
}

type schema struct{ Properties map[string]json.RawMessage }

func TestEveryEventFrameCodeAndStateIsListed(t *testing.T) {
	t.Parallel()
	var doc any
	read(t, &doc)
	listed := enumerated(doc)
	constant := regexp.MustCompile(`(?m)^(?:\t|const )((?:Event|Frame|Code|Call|Action|Plan|Step|Review)\w+) +(?:[\w.]+ +)?= "(\w+)"`)
	found := 0
	for _, folder := range []string{"../../planmode", "../../internal/wire"} {
		names, _ := filepath.Glob(folder + "/*.go")
		for _, name := range names {
			code, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range constant.FindAllStringSubmatch(string(code), -1) {
				found++
				if !slices.Contains(listed, any(match[2])) {
					t.Errorf("%s (%s) is in no list of the document", match[2], match[1])
				}
			}
		}
	}
	if found < 80 {
		t.Errorf("found only %d constants: have they moved?", found)
	}
}

// enumerated returns the values of every list of choices.
func enumerated(v any) (values []any) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			values = append(values, enumerated(item)...)
		}
	case map[string]any:
		for key, item := range v {
			if list, ok := item.([]any); ok && strings.HasSuffix(key, "enum") {
				values = append(values, list...)
			}
			values = append(values, enumerated(item)...)
		}
	}
	return values
}

func TestASecondDefinitionIsRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"paths: {/a: {}}", "components: {schemas: {A: {}}}", "info: {}"} {
		file := &fstest.MapFile{Data: []byte(text)}
		_, err := assemble(fstest.MapFS{"a.yaml": file, "b.yaml": file})
		if err == nil || !strings.HasPrefix(err.Error(), "b.yaml: line 1: ") {
			t.Errorf("%s twice: got %v, want a refusal that says where", text, err)
		}
	}
}

func read(t *testing.T, doc any) {
	t.Helper()
	data, err := JSON()
	if err == nil {
		err = json.Unmarshal(data, doc)
	}
	if err != nil {
		t.Fatal(err)
	}
}
