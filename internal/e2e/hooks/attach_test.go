//go:build unix

package hooks_test

import "testing"

func TestAPlanComesWithTheFilesThatItNames(t *testing.T) {
	c := newTerminal(t)
	c.WriteFile("greeting.txt", "hullo\n")
	c.startPlanning()
	c.before(c.exit("1. Mend `greeting.txt:1`\n2. Announce it\n"))
	c.question("exit_plan_mode")
	equal(t, c.admin.Text("/sessions/"+c.session+"/source?path=greeting.txt"), "hullo\n")
}
