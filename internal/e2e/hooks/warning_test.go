//go:build unix

package hooks_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func TestWarningsReachClaudeCodeWithEitherVerdict(t *testing.T) {
	const vague = "# Tidy\n\n## Why\n\nIt is a mess.\n\n## How\n\nSweep, and then dust.\n\n## When\n\nSoon.\n"
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(vague))
	c.Answer("exit_plan_mode", rig.Fields{"approved": false})
	warning := c.admin.Session(c.SessionID).Plan.Warnings[0].Message
	waiting.denies("Mend these too:\n- " + warning)

	_, told := c.approve(vague+"Really.\n", rig.Fields{})
	rig.Contains(t, told, "despite these warnings", warning)
}
