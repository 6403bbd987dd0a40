//go:build unix

package agents_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

const projectSettings = ".claude/settings.local.json"

// hookLine returns the command in the project's settings, and wants it to be each event's only hook.
func hookLine(t *testing.T, m *rig.Machine) string {
	t.Helper()
	var file struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	rig.Must(t, json.Unmarshal([]byte(m.Read(projectSettings)), &file))
	line := file.Hooks["Stop"][0].Hooks[0].Command
	for event, groups := range file.Hooks {
		if len(groups) != 1 || len(groups[0].Hooks) != 1 || groups[0].Hooks[0].Command != line {
			t.Fatalf("%s has the hooks %+v, want only %q", event, groups, line)
		}
	}
	return line
}

func TestConnectSaysWhatIsSentAndKeepsTheTokenOutOfTheProject(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	token := server.Admin.NewAgent("laptop").Token

	rig.Contains(t, m.Exits(2, "connect", "claude", "--server", server.URL, "--token", rig.AdminToken).Stderr(), "personal token")
	if text := m.Read(projectSettings); text != "" {
		t.Fatalf("a refusal wrote %s", text)
	}

	p := m.Exits(0, "connect", "claude", "--server", server.URL, "--token", token)
	for _, want := range []string{"sent to " + server.URL, "your prompts", "each tool call", "connect claude --remove"} {
		rig.Contains(t, p.Stdout(), want)
	}
	written := m.Read(projectSettings)
	rig.Contains(t, written, "hook claude --server "+server.URL)
	if strings.Contains(written+p.Stdout()+p.Stderr(), token) {
		t.Error("the token was written to the project or the terminal")
	}

	// The token was saved, so a repeat needs neither flags nor the server.
	server.Kill()
	p = m.Exits(0, "connect", "claude")
	rig.Contains(t, p.Stdout(), "already")
	if p.Stderr() != "" || m.Read(projectSettings) != written {
		t.Errorf("a repeat changed the file, or warned: %s", p.Stderr())
	}
}

func TestConnectTellsOfSettingsThatWouldGetInTheWay(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	rig.Contains(t, m.Exits(0, "connect", "claude", "--user").Stderr(), "planroom login")
	rig.Contains(t, m.Read(filepath.Join("..", filepath.Base(m.Home), ".claude/settings.json")), "hook claude")

	const original = `{"disableAllHooks": true}`
	m.WriteFile(projectSettings, original)
	warnings := m.Exits(0, "connect", "claude", "--server", "http://127.0.0.1:9").Stderr()
	rig.Contains(t, warnings, "sets disableAllHooks")
	rig.Contains(t, warnings, "both sets would run")

	rig.Contains(t, m.Exits(0, "connect", "claude", "--remove").Stdout(), "connect claude --user --remove")
	if got := m.Read(projectSettings); got != original {
		t.Errorf("removing left %s", got)
	}

	const broken = "{\n\"model\": opus}"
	m.WriteFile(projectSettings, broken)
	rig.Contains(t, m.Exits(2, "connect", "claude").Stderr(), "settings.local.json was left as it is: it is not valid JSON: line 2")
	if got := m.Read(projectSettings); got != broken {
		t.Errorf("a broken file became %s", got)
	}
}

func TestConnectTellsOfSharedSettingsThatDisableHooks(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	m.WriteFile(projectSettings, "{}")
	shared := m.WriteFile(".claude/settings.json", `{"disableAllHooks": true}`)
	rig.Contains(t, m.Exits(0, "connect", "claude").Stderr(), shared+" sets disableAllHooks")
}

func TestTheHookCommandKeepsAnOddPathAsText(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	program := filepath.Join(m.Root, `it's "my" $(touch ran) `+"`touch ran`; é\\", "pr")
	rig.Must(t, os.Mkdir(filepath.Dir(program), 0o700))
	if m.Run(exec.Command("cp", rig.Binary(t), program)).Wait() != 0 ||
		m.Run(exec.Command(program, "connect", "claude", "--server", "http://[::1]:9")).Wait() != 0 {
		t.Fatal("could not connect")
	}
	words := m.Run(exec.Command("sh", "-c", `printf '%s\n' `+hookLine(t, m)))
	if want := program + "\nhook\nclaude\n--server\nhttp://[::1]:9\n"; words.Wait() != 0 || words.Stdout() != want {
		t.Errorf("the shell read %q, want %q", words.Stdout(), want)
	}
	removal := m.Run(exec.Command(program, "connect", "claude", "--remove"))
	if removal.Wait() != 0 || m.Read(projectSettings) != "{}\n" {
		t.Errorf("removing left %s", m.Read(projectSettings))
	}
}

func TestConnectHandsTheHookItsCheckAndSaysWhetherDiffsAreSent(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	const check, diffs = `test "$(touch ran)" = 'it''s $HOME'; touch ran` + "\n`touch ran` \\", "the files that a plan names, and a diff"
	// declared runs the hook as Claude Code does, and returns what it tells the server of itself.
	declared := func(conversation string) planmode.Setup {
		t.Helper()
		shell := exec.Command("sh", "-c", hookLine(t, m))
		shell.Stdin = strings.NewReader(`{"hook_event_name":"UserPromptSubmit","permission_mode":"plan","session_id":"` + conversation + `"}`)
		hook := m.Run(shell)
		id := hook.Await(`/sessions/([\w-]+)`)
		hook.Wait()
		for _, e := range server.Admin.Transcript(id) {
			if setup, err := planmode.PayloadOf[planmode.Setup](e); err == nil && e.Name == planmode.EventSetupDeclared {
				return setup
			}
		}
		t.Fatalf("the hook declared nothing: %s", hook.Stdout())
		return planmode.Setup{}
	}

	said := m.Exits(0, "connect", "claude", "--server", server.URL, "--token", server.Admin.NewAgent("laptop").Token, "--check", check, "--check-timeout", "90s").Stdout()
	rig.Contains(t, said, diffs)
	rig.Contains(t, said, `after each: test "$(touch ran)"`)
	rig.Contains(t, hookLine(t, m), " --check-timeout 1m30s")
	if setup := declared("first"); setup.Check != check || setup.Untracked != "" {
		t.Errorf("the hook declared %+v, want diffs and the check %q", setup, check)
	}
	if m.Has("ran") {
		t.Error("the shell ran part of the check")
	}

	if said := m.Exits(0, "connect", "claude", "--no-diff").Stdout(); strings.Contains(said, diffs) || strings.Contains(said, "Check") {
		t.Errorf("with --no-diff alone, connect said:\n%s", said)
	}
	if setup := declared("second"); setup.Check != "" || !strings.Contains(setup.Untracked, "--no-diff") {
		t.Errorf("the hook declared %+v, want no diffs and no check", setup)
	}

	m.Exits(0, "connect", "claude", "--check", check)
	before := hookLine(t, m)
	rig.Contains(t, m.Exits(2, "connect", "claude", "--check", " ").Stderr(), "--check needs a command")
	rig.Contains(t, m.Exits(2, "connect", "claude", "--check-timeout", "0").Stderr(), "more than zero")
	if hookLine(t, m) != before {
		t.Error("a refusal changed the hooks")
	}
	if m.Exits(0, "connect", "claude", "--remove"); m.Read(projectSettings) != "{}\n" {
		t.Errorf("removing left %s", m.Read(projectSettings))
	}
}
