package rig

import (
	"net/http"

	"github.com/coder/websocket"

	"planroom/internal/wire"
)

// Watch opens the socket at a path under /api/v1, until the test ends.
func (c *Client) Watch(path string) *websocket.Conn {
	c.t.Helper()
	header := http.Header{"Authorization": {"Bearer " + c.Token}}
	conn, _, err := websocket.Dial(c.t.Context(), c.URL+wire.Prefix+path, &websocket.DialOptions{HTTPHeader: header})
	Must(c.t, err)
	c.t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}
