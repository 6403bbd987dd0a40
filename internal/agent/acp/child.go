package acp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/shell"
)

// drainTime is how long a program's output is still read once it has ended.
const drainTime = 2 * time.Second

// child is a running program, with one session of its own.
type child struct {
	conn    *sdk.Connection
	backlog backlog
	// life ends when the process has, or is to. Its cause says why.
	life context.Context
	end  context.CancelCauseFunc
	// gone is closed once the process, and what it started, has ended.
	gone chan struct{}
	// turn is the latest to have used the process, which runs by its clearance.
	turn atomic.Pointer[runner.Turn]
	// told says that it has had a prompt, and so knows the story so far.
	told bool
	// savedPlan is the path of its plan file, if that has been written since a plan was last handed in.
	savedPlan string

	// mu guards the rest, which the connection's goroutines use too. dialect and
	// id are settled before the first prompt, and can then be read freely.
	mu      sync.Mutex
	dialect dialect
	id      sdk.SessionId
	modes   modes
	// inbox is nil between prompts.
	inbox *inbox
}

// start runs the program, and opens a session in the turn's folder.
func start(ctx context.Context, cfg Config, t *runner.Turn) (*child, error) {
	c, err := spawn(cfg, t)
	if err != nil {
		return nil, err
	}
	if err := c.openSession(ctx, t.Site().Folder); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func spawn(cfg Config, t *runner.Turn) (*child, error) {
	path, err := cfg.Command.Locate()
	if err != nil {
		return nil, err
	}
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), requests.Close())
	}
	program := shell.Program{
		Argv: append([]string{path}, cfg.Command[1:]...), Dir: t.Site().Folder,
		Env: environment(), Stdin: stdin, Stdout: stdout,
	}
	name := cfg.Command.Name()
	c := &child{backlog: make(backlog, maxBacklog), gone: make(chan struct{}), dialect: dialectOf(nil, name)}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.turn.Store(t)
	paced, pacer := io.Pipe()
	c.conn = sdk.NewConnection(c.handle, requests, paced)
	c.conn.SetLogger(slog.New(slog.DiscardHandler)) // or it would print whatever the program does

	drained := make(chan struct{})
	go func() {
		defer close(drained)
		if errors.Is(c.backlog.pace(c.life, replies, pacer), bufio.ErrTooLong) {
			c.end(troublef("%s sent a message of over %d MiB, so it was stopped.", name, maxLine>>20))
		}
	}()
	go func() {
		defer close(c.gone)
		stderr := shell.NewOutput(0, func(shell.Batch) error { return nil })
		err := cmp.Or(program.Run(shell.WithClearance(c.life, c.clearance), stderr), errors.New("exit status 0"))
		closeAll(stderr, stdout)
		// What it said before it ended still counts, but a daemon may hold the pipe open.
		_ = replies.SetReadDeadline(time.Now().Add(drainTime)) // pipes take deadlines
		<-drained
		if !errors.Is(err, runner.ErrLapsed) {
			err = ended(name, err, stderr.LastLine(), program.Env)
		}
		c.end(err)
		closeAll(stdin, requests, replies, pacer)
	}()
	return c, nil
}

func (c *child) clearance(ctx context.Context) (time.Time, error) {
	return c.turn.Load().Clearance(ctx)
}

func closeAll(ends ...io.Closer) {
	for _, end := range ends {
		end.Close()
	}
}

// environment returns the variables for a program: the runner's without Planroom's own, and that of
// every dialect, since a program says which it is only once it runs.
func environment() []string {
	var env []string
	for _, d := range dialects() {
		if d.env != "" {
			env = append(env, d.env)
		}
	}
	return append(env, shell.Without(os.Environ(), "PLANROOM_")...) // of two with one name, the later counts
}

// close returns once the process has ended.
func (c *child) close() {
	c.end(nil)
	<-c.gone
}

func (c *child) openSession(ctx context.Context, workspace string) error {
	offer := sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber}
	offer.ClientCapabilities.Elicitation = &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}}
	hello, err := requestPromptly[sdk.InitializeResponse](ctx, c, sdk.AgentMethodInitialize, offer)
	if err != nil {
		return err
	}
	if hello.ProtocolVersion != sdk.ProtocolVersionNumber {
		return troublef("%s speaks version %d of the Agent Client Protocol, and Planroom version %d.",
			c.dialect.name, hello.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	c.mu.Lock()
	c.dialect = dialectOf(hello.AgentInfo, c.dialect.name)
	c.mu.Unlock()

	draft := sdk.NewSessionRequest{Cwd: workspace, McpServers: []sdk.McpServer{}, Meta: c.dialect.meta}
	opened, err := requestPromptly[sdk.NewSessionResponse](ctx, c, sdk.AgentMethodSessionNew, draft)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.id = opened.SessionId
	c.modes, err = modesOf(c.dialect, opened)
	return err
}
