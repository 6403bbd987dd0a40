//go:build unix

package hooks_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func TestCommentsReachClaudeCodeWithEachDecision(t *testing.T) {
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(plan))
	c.admin.Comment(c.SessionID, "exit_plan_mode", "Announce it", "Not before Monday.")
	c.Answer("exit_plan_mode", rig.Fields{"approved": false})
	waiting.denies("Not before Monday.")

	_, told := c.approve(plan+"4. Rest\n", rig.Fields{})
	rig.Contains(t, told, "> Announce it", "Not before Monday.")

	stop := c.stop("Ready.")
	c.admin.Comment(c.SessionID, "confirm_step", "Check the file", "By its hash.")
	c.Choose("revise")
	stop.instructs("> Check the file", "By its hash.")
}
