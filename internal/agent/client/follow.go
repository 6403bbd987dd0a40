package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"planroom/internal/wire"
	"planroom/planmode"
)

// ErrReset says that events which were seen are no longer in the log, as after
// a failover or a restore from backup.
var ErrReset = errors.New("the session's log was reset")

// ErrSocketsBlocked says that requests reach the server, and WebSockets do not.
var ErrSocketsBlocked = errors.New("a proxy does not pass WebSockets")

// ProxyRemedy tells a person how to let sockets through.
const ProxyRemedy = "have it forward the Upgrade and Connection headers over HTTP/1.1, as in the manual's docs/hosting.md"

// silence is how long a socket may go without even a heartbeat.
const silence = 45 * time.Second

// Position is how far a log has been read. Epoch may be empty.
type Position struct {
	Seq   uint64
	Epoch string
}

// Follow hands each event after at to handle, in order, and keeps at up to date.
// It reconnects by itself, and returns only with an error: the context's cause,
// [ErrReset], a refusal, or that of handle.
func (s Session) Follow(ctx context.Context, at *Position, handle func(planmode.Event) error) error {
	pauses := newPauses()
	for {
		conn, err := s.client.dial(ctx, s.read("/ws", url.Values{"after": {decimal(at.Seq)}, "epoch": {at.Epoch}}))
		if err == nil {
			s.client.noteLink(nil)
			before := at.Seq
			err = s.listen(ctx, conn, at, handle)
			if at.Seq != before {
				pauses.Reset()
			}
		}
		outage, down := errors.AsType[*Outage](err)
		if !down {
			return err
		}
		if err := s.client.pause(ctx, outage, pauses); err != nil {
			return err
		}
	}
}

func (c *Client) dial(ctx context.Context, r request) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, resp, err := websocket.Dial(ctx, c.url(r), &websocket.DialOptions{HTTPClient: c.http, HTTPHeader: c.header()})
	switch {
	case err == nil:
		conn.SetReadLimit(maxReply)
		return conn, nil
	case resp == nil || resp.StatusCode == http.StatusSwitchingProtocols:
		return nil, c.unreachable(err)
	}
	body, _ := io.ReadAll(resp.Body) // already in memory
	err = c.failure(http.MethodGet, resp, body)
	// The handshake was sound when it left. So if the server finds it invalid, or the reply
	// is not the server's, something on the way has altered it or answered it.
	if code := planmode.CodeOf(err); !IsOutage(err) && (code == "" || code == planmode.CodeInvalid) {
		return nil, fmt.Errorf("%w to %s (HTTP %d); %s", ErrSocketsBlocked, c.server, resp.StatusCode, ProxyRemedy)
	}
	return nil, fmt.Errorf("open a socket: %w", err)
}

func (s Session) listen(ctx context.Context, conn *websocket.Conn, at *Position, handle func(planmode.Event) error) error {
	defer conn.CloseNow()
	for {
		frame, err := readFrame(ctx, conn)
		if websocket.CloseStatus(err) == websocket.StatusGoingAway {
			return &Outage{cause: err, handover: true}
		}
		if err != nil {
			// If access was withdrawn, the next handshake is refused and says why.
			return s.client.unreachable(err)
		}
		switch frame.Type {
		case wire.FrameReset:
			return ErrReset
		case wire.FrameHello:
			if at.Epoch == "" && at.Seq == frame.Seq {
				at.Epoch = frame.Epoch
			}
		case wire.FrameEvents:
			for _, e := range frame.Events {
				// Only a frame's last event has a known epoch.
				*at = Position{Seq: e.Seq}
				if err := handle(e); err != nil {
					return err
				}
			}
			at.Epoch = frame.Epoch
		}
	}
}

func readFrame(ctx context.Context, conn *websocket.Conn) (wire.Frame, error) {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	var frame wire.Frame
	_, data, err := conn.Read(ctx)
	if err != nil {
		return frame, err
	}
	err = json.Unmarshal(data, &frame)
	return frame, err
}
