//go:build unix

package hooks_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestConnectCodex(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	rig.Contains(t, m.Exits(0, "connect", "codex", "--patience", "1m", "--no-diff").Stdout(), "ask you to trust the hooks", "`codex exec` skips untrusted")
	path := filepath.Join(m.Work, ".codex", "hooks.json")
	written, err := os.ReadFile(path)
	rig.Must(t, err)
	var file struct {
		Hooks map[string][]struct{ Hooks []rig.Fields }
	}
	rig.Must(t, json.Unmarshal(written, &file))
	entry := func(event string) rig.Fields { return file.Hooks[event][0].Hooks[0] }
	rig.Contains(t, entry("Stop")["command"].(string), " hook codex --no-diff --patience 1m0s")
	rig.Equal(t, entry("PreToolUse")["onFailure"], "block")
	rig.Equal(t, entry("Stop")["onFailure"], nil)
	rig.Equal(t, entry("UserPromptSubmit")["additionalContextLimit"], 0.0)
	rig.Contains(t, m.Exits(0, "connect", "codex", "--patience", "1m", "--no-diff").Stdout(), "already")
	rig.Contains(t, m.Exits(2, "connect", "codex", "--patience", "0").Stderr(), "more than zero")

	m.Env = append(m.Env, "CODEX_HOME="+filepath.Join(m.Root, "moved"))
	rig.Contains(t, m.Exits(0, "connect", "codex", "--user").Stderr(), "both sets would run")
	rig.Contains(t, m.Exits(0, "connect", "codex", "--remove").Stdout(), filepath.Join(m.Root, "moved", "hooks.json"))
	written, err = os.ReadFile(path)
	rig.Must(t, err)
	rig.Equal(t, string(written), "{}\n")

	// Codex loads neither of these.
	m.WriteFile(".codex/hooks.json", "\ufeff{}")
	rig.Contains(t, m.Exits(2, "connect", "codex").Stderr(), "byte order mark")
	m.WriteFile(".codex/hooks.json", `{"$schema": ""}`)
	rig.Contains(t, m.Exits(0, "connect", "codex").Stderr(), `"$schema", for which Codex ignores the whole file`)
}

func TestConnectTellsOfAVersionThatFailsOpen(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	m.Env = append(m.Env, "PATH="+m.Work)
	for _, test := range []struct{ agent, says, warning string }{
		{"claude", "2.1.294 (Claude Code)", "version 2.1.294, and before 2.1.295"},
		{"claude", "2.1.30 (Claude Code)", "version 2.1.30,"},
		{"claude", "2.1.295 (Claude Code)", ""},
		{"claude", "unknown option", "did not tell its version"},
		{"codex", "codex-cli 0.99.0", "version 0.99.0, and before 0.177.3"},
		{"codex", "codex-cli 1.0.0", ""},
	} {
		// A file that this process wrote could not be run while another test's child still held it open.
		rig.Equal(t, m.Run(exec.Command("/bin/sh", "-c", `printf '#!/bin/sh\necho "%s"\n' "$1" >"$0" && /bin/chmod +x "$0"`, test.agent, test.says)).Wait(), 0)
		warned := m.Exits(0, "connect", test.agent).Stderr()
		rig.Contains(t, warned, test.warning)
		rig.Equal(t, strings.Contains(warned, "may run a tool when its hook fails"), test.warning != "")
	}
}
