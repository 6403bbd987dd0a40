//go:build unix

package settings_test

import (
	"os/exec"
	"strings"
	"testing"

	"planroom/internal/agent/settings"
)

func TestAnyCheckStaysTextAndIsReplacedOrRemoved(t *testing.T) {
	path := write(t, lived)
	for _, check := range []string{
		"make",
		`test "$(cat 'a b')" = '$HOME'; echo ` + "`id` \\",
		"cd shop &&\n\tmake test | tail # it's long\n'",
		"--no-diff",
		"* ~ é <in >out",
	} {
		checking := command
		checking.Flags = []string{"--check", check, "--check-timeout", "1m30s", "--no-diff"}
		shell := exec.Command("sh", "-c", `printf '%s\0' `+checking.String())
		shell.Dir = t.TempDir()
		want := append([]string{command.Program, "hook", "claude", "--server", command.Server}, checking.Flags...)
		if got, err := shell.Output(); err != nil || string(got) != strings.Join(want, "\x00")+"\x00" {
			t.Errorf("the shell read %q (%v), want %q", got, err, want)
		}

		add(path, checking)
		checkHooks(t, path, checking)
		if add(path, checking) {
			t.Errorf("adding %q again changed the file", check)
		}
		// Whatever is left of the check before this one would differ from a file that never had it.
		fresh := write(t, lived)
		if add(fresh, checking); read(path) != read(fresh) {
			t.Errorf("%q did not replace the earlier hooks:\n%s", check, read(path))
		}
		if remove(fresh); read(fresh) != lived {
			t.Errorf("removing %q left:\n%s", check, read(fresh))
		}
	}
}

func TestALineThatGoesOnAfterTheCheckIsNotOurs(t *testing.T) {
	line := settings.Command{Agent: command.Agent, Program: "planroom", Flags: []string{"--check", "make"}}.String() + "; notify"
	if remove(write(t, `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"`+line+`"}]}]}}`)) {
		t.Errorf("%q was removed", line)
	}
}
