package rig

import (
	"fmt"
	"net/http"

	"planroom/planmode"
)

// Undo asks for a step to be undone, and returns what came of that.
func (c *Client) Undo(sessionID string, step int) planmode.Undo {
	c.t.Helper()
	c.Do(http.MethodPost, fmt.Sprintf("/sessions/%s/steps/%d/undo", sessionID, step), nil, nil)
	return c.AwaitUndo(sessionID)
}

// AwaitUndo waits for the session's latest undo to end.
func (c *Client) AwaitUndo(sessionID string) (undo planmode.Undo) {
	c.t.Helper()
	Eventually(c.t, "the undo to end", func() bool {
		undo = *c.Session(sessionID).Undo
		return !undo.Waits()
	})
	return undo
}
