//go:build unix

package acp_test

import (
	"os"
	"path/filepath"
	"testing"

	"planroom/internal/agent/acp/acptest"
)

func TestAllowedEditsStopAtLinksSettingsAndWhatMayDoMore(t *testing.T) {
	w := newWorld(t)
	if err := os.Symlink(w.Home, filepath.Join(w.Work, "out")); err != nil {
		t.Fatal(err)
	}
	with := func(field string, value any) acptest.Act {
		act := acptest.Write("c.txt", "x")
		act.Ask[field] = value
		return act
	}
	others := reply{
		acptest.Write("out/escaped", "x"), acptest.Write(w.Home+"/escaped", "x"), acptest.Write(".qwen/settings.json", "x"),
		with("kind", "execute"), with("kind", "move"), with("rawInput", fields{"file_path": "c.txt", "command": "make"}),
		with("rawInput", fields{"patchText": "*** Move to: .git/config"}),
	}
	step := append(reply{acptest.Write("a.txt", "x"), acptest.Write(filepath.Join(w.Work, "b.txt"), "x")}, others...)
	w.host(qwen(reply{acptest.Propose(onePlan)}, step)).plan()
	w.Approve("auto")
	w.Answer("approve_tool", fields{"approved": true, "allow": "edits"})
	for range others {
		w.Answer("approve_tool", fields{"approved": false})
	}
	w.Question("confirm_step")
	w.holds("a.txt b.txt out")
}
