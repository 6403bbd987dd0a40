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

func connect(t *testing.T, m *rig.Machine, status int, arguments ...string) *rig.Process {
	t.Helper()
	p := m.Start(append([]string{"connect"}, arguments...)...)
	equal(t, p.Wait(), status)
	return p
}

func TestConnectCodex(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	contains(t, connect(t, m, 0, "codex", "--patience", "1m", "--no-diff").Stdout(), "ask you to trust the hooks", "`codex exec` skips untrusted")
	path := filepath.Join(m.Work, ".codex", "hooks.json")
	written, err := os.ReadFile(path)
	must(t, err)
	var file struct {
		Hooks map[string][]struct{ Hooks []rig.Fields }
	}
	must(t, json.Unmarshal(written, &file))
	entry := func(event string) rig.Fields { return file.Hooks[event][0].Hooks[0] }
	contains(t, entry("Stop")["command"].(string), " hook codex --no-diff --patience 1m0s")
	equal(t, entry("PreToolUse")["onFailure"], "block")
	equal(t, entry("Stop")["onFailure"], nil)
	equal(t, entry("UserPromptSubmit")["additionalContextLimit"], 0.0)
	contains(t, connect(t, m, 0, "codex", "--patience", "1m", "--no-diff").Stdout(), "already")
	contains(t, connect(t, m, 2, "codex", "--patience", "0").Stderr(), "more than zero")

	m.Env = append(m.Env, "CODEX_HOME="+filepath.Join(m.Root, "moved"))
	contains(t, connect(t, m, 0, "codex", "--user").Stderr(), "both sets would run")
	contains(t, connect(t, m, 0, "codex", "--remove").Stdout(), filepath.Join(m.Root, "moved", "hooks.json"))
	written, err = os.ReadFile(path)
	must(t, err)
	equal(t, string(written), "{}\n")

	// Codex loads neither of these.
	m.WriteFile(".codex/hooks.json", "\ufeff{}")
	contains(t, connect(t, m, 2, "codex").Stderr(), "byte order mark")
	m.WriteFile(".codex/hooks.json", `{"$schema": ""}`)
	contains(t, connect(t, m, 0, "codex").Stderr(), `"$schema", for which Codex ignores the whole file`)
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
		equal(t, m.Run(exec.Command("/bin/sh", "-c", `printf '#!/bin/sh\necho "%s"\n' "$1" >"$0" && /bin/chmod +x "$0"`, test.agent, test.says)).Wait(), 0)
		warned := connect(t, m, 0, test.agent).Stderr()
		contains(t, warned, test.warning)
		equal(t, strings.Contains(warned, "may run a tool when its hook fails"), test.warning != "")
	}
}
