package views

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAnyAgentsEditIsADiff(t *testing.T) {
	for name, test := range map[string]struct{ input, want string }{
		"Edit":         {`{"file_path":"a","old_string":"x\ny","new_string":"x\nz","replace_all":true}`, "file_path=a|replace_all=true|edit= x\n-y\n+z\n"},
		"in camelCase": {`{"filePath":"a","oldString":"y","newString":""}`, "filePath=a|edit=-y\n"},
		"a line's end": {`{"old_str":"y\n","new_str":"y"}`, "edit=-y\n+y\n\\ No newline at end of file\n"},
		"Write":        {`{"path":"a","content":"x\n"}`, "path=a|edit=@@ written in full @@\n+x\n"},
		"one inside":   {`{"path":"a","edit":{"old":"y","new":"z"}}`, "path=a|edit=@@\n-y\n+z\n"},
		"several": {
			`{"edits":[{"old_string":"a","new_string":"b"},{"old_string":"c","new_string":"d","replace_all":true}]}`,
			"edits=@@\n-a\n+b\n@@ replace_all: true @@\n-c\n+d\n",
		},
		"a patch": {`{"command":"*** Begin Patch\n+x"}`, "command=*** Begin Patch\n+x"},
	} {
		fields := fieldsOf(json.RawMessage(test.input))
		if got := spelt(fields); got != test.want || deedOf(fields) != "edit" {
			t.Errorf("%s is %s: got %q, want %q", name, deedOf(fields), got, test.want)
		}
	}
}

func TestWhatADiffWouldNotShowStaysAField(t *testing.T) {
	for input, want := range map[string]string{
		`{"old":"same","new":"same"}`:                    "same",
		`{"old":"a","new":7}`:                            "new=7",
		`{"content":"a message, with no path"}`:          "content=a message",
		`{"edits":[{"old":"a","new":"b"},{"run":"rm"}]}`: `"run": "rm"`,
	} {
		fields := fieldsOf(json.RawMessage(input))
		if got := spelt(fields); !strings.Contains(got, want) || deedOf(fields) == "edit" {
			t.Errorf("%s shows as %q", input, got)
		}
	}
}

func spelt(fields []field) string {
	var parts []string
	for _, f := range fields {
		parts = append(parts, f.Name+"="+f.Value)
	}
	return strings.Join(parts, "|")
}
