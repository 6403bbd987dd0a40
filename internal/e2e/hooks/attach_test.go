//go:build unix

package hooks_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func TestAPlanComesWithTheFilesThatItNames(t *testing.T) {
	c := newTerminal(t)
	c.WriteFile("greeting.txt", "hullo\n")
	c.startPlanning()
	c.before(c.exit("1. Mend `greeting.txt:1`\n2. Announce it\n"))
	c.Question("exit_plan_mode")
	rig.Equal(t, c.admin.Text("/sessions/"+c.SessionID+"/source?path=greeting.txt"), "hullo\n")
}
