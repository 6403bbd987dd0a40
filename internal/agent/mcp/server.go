package mcp

import (
	"context"
	"io"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
)

// MaxWait ends a call in time for its reply to come within 25 seconds. The most impatient host moves on after 30.
const MaxWait = 24 * time.Second

// Config is what a server needs. All its fields are required.
type Config struct {
	// Version is Planroom's.
	Version string
	// Dir holds a folder for each session.
	Dir string
	// Dial is not called until a tool is, so that the host starts without a server.
	Dial terminal.Dialer
	// Steps tracks each attempt, in the one folder that the process serves.
	Steps step.Tracker
	// Wait is how long a call waits before it says pending, within [MaxWait].
	Wait time.Duration
	// Patience is how long the server may be away before a request to it fails.
	Patience time.Duration
}

// server is what the conversations of one process share.
type server struct {
	Config
	// life ends when the host has gone, and with it the jobs, which outlast calls.
	life context.Context
	jobs sync.WaitGroup
	// followed has the id of each session that [server.follow] is at work on.
	followed sync.Map
	// watched has the id of each review's call that [server.watchQuestions] is at work on.
	watched sync.Map
}

// Serve answers a host until it closes in, or ctx ends. What waits on the page stays there.
func Serve(ctx context.Context, config Config, in io.ReadCloser, out io.WriteCloser) error {
	life, end := context.WithCancel(ctx)
	s := &server{Config: config, life: life}
	s.Steps.Ungated, s.Steps.Answers = true, true
	defer s.jobs.Wait()
	defer end()
	s.jobs.Go(s.cleanUp)

	protocol := sdk.NewServer(
		&sdk.Implementation{Name: "planroom", Title: "Planroom", Version: s.Version},
		// The list of tools never changes, and nothing is logged.
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}},
	)
	s.addTools(protocol)
	if err := protocol.Run(life, &sdk.IOTransport{Reader: in, Writer: out}); ctx.Err() == nil {
		return err
	}
	return nil
}
