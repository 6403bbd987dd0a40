package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"io"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	// maxBacklog is well under the 1,024 unhandled notifications at which the SDK drops a connection.
	maxBacklog = 256
	// maxLine is the SDK's limit on the bytes in a message. A program that sends more is ended.
	maxLine = 10 << 20
)

// backlog has an element for each update that has been read and not yet handled.
type backlog chan struct{}

// pace passes on what the program prints, no faster than its updates are
// handled. At the end of that, it waits until all of them have been.
func (b backlog) pace(ctx context.Context, printed io.Reader, to io.Writer) error {
	lines := bufio.NewScanner(printed)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var message struct {
			JSONRPC, Method string
			Error           *sdk.RequestError
		}
		if json.Unmarshal(lines.Bytes(), &message) != nil {
			continue // some programs log to their output
		}
		if message.Method == sdk.ClientMethodSessionUpdate && !b.add(ctx) {
			return nil
		}
		if _, err := io.WriteString(to, lines.Text()+"\n"); err != nil {
			return err
		}
	}
	for range cap(b) {
		b.add(ctx)
	}
	return lines.Err()
}

func (b backlog) add(ctx context.Context) bool {
	select {
	case b <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
