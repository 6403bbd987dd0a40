//go:build unix

package ops

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func TestDrainingReplicaIsNotReadyButStillAnswers(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve("--drain-delay", "1h", "--metrics-token", metricsToken)
	server.Signal(syscall.SIGTERM)
	server.AwaitMetric(metricsToken, "planroom_draining 1")
	expectHealth(t, m, server, 1, "shutting down")
	server.Admin.NewSession(wire.NewSession{Title: "Late"})

	response, err := (&http.Client{Transport: new(http.Transport)}).Get(server.URL + "/healthz")
	rig.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !response.Close {
		t.Errorf("got %s; connection closed: %t", response.Status, response.Close)
	}

	server.Signal(syscall.SIGTERM) // the second does not wait
	server.Wait()
	expectHealth(t, m, server, 1, "cannot reach")
}

func TestDrainFinishesRequestsAndHandsBackWaits(t *testing.T) {
	t.Parallel()
	server := rig.NewMachine(t).Serve("--redis", redistest.Start(t).URL, "--metrics-token", metricsToken)
	agent := server.Admin.NewAgent("Script")
	id := agent.NewSession(wire.NewSession{Title: "Waiting", PlanMode: true}).ID
	agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": "1. Ship it"})
	var call rig.Call
	polled := make(chan error, 1)
	go func() {
		_, err := agent.Try(http.MethodGet, "/sessions/"+id+"/calls/review?wait=60", nil, &call)
		polled <- err
	}()
	sockets := []<-chan error{watch(t, server, "/sessions/"+id+"/ws"), watch(t, server, "/inbox/ws")}
	finishUpload := beginUpload(t, server, `{"title":"Slow"}`)
	server.AwaitMetric(metricsToken, "planroom_long_polls 1")
	server.AwaitMetric(metricsToken, "planroom_sockets 2")

	server.Signal(syscall.SIGTERM)
	if err := <-polled; err != nil || call.State != "pending" {
		t.Errorf("the long poll got %+v, %v", call, err)
	}
	if status := finishUpload(); status != http.StatusCreated {
		t.Errorf("the request in flight got %d", status)
	}
	for _, ended := range sockets {
		if err := <-ended; websocket.CloseStatus(err) != websocket.StatusGoingAway {
			t.Errorf("a socket ended with %v", err)
		}
	}
	if status := server.Wait(); status != 0 {
		t.Errorf("the exit status is %d", status)
	}
}

func TestAgentsMoveToAnotherReplicaUnnoticed(t *testing.T) {
	t.Parallel()
	redis, proxy := redistest.Start(t), rig.NewProxy(t)
	flags := []string{"--redis", redis.URL, "--public-url", proxy.URL, "--metrics-token", metricsToken}
	leaving, staying := rig.NewMachine(t).Serve(flags...), rig.NewMachine(t).Serve(flags...)
	proxy.SetTargets(leaving.Addr)
	w := startWork(t, staying.Admin, proxy.URL)
	leaving.AwaitMetric(metricsToken, "planroom_sockets 1")
	leaving.AwaitMetric(metricsToken, "planroom_long_polls 3") // the runner's work, and the review's verdict and hold

	proxy.SetTargets(staying.Addr)
	leaving.Signal(syscall.SIGTERM)
	leaving.Wait()
	staying.AwaitMetric(metricsToken, "planroom_sockets 1")
	staying.AwaitMetric(metricsToken, "planroom_long_polls 3")

	w.finish(staying.Admin)
	if said := w.runner.Stderr() + w.review.Stderr(); strings.Contains(said, "server") {
		t.Errorf("the move was noticed: %s", said)
	}
}

// watch reads a socket to its end.
func watch(t *testing.T, server *rig.Server, path string) <-chan error {
	t.Helper()
	conn := server.Admin.Watch(path)
	ended := make(chan error, 1)
	go func() {
		var err error
		for err == nil {
			_, _, err = conn.Read(t.Context())
		}
		ended <- err
	}()
	return ended
}

// beginUpload returns once the server is waiting for a new session's body, which finish sends.
func beginUpload(t *testing.T, server *rig.Server, body string) (finish func() int) {
	t.Helper()
	conn, err := net.Dial("tcp", server.Addr)
	rig.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	send := func(text string) int {
		_, err := io.WriteString(conn, text)
		rig.Must(t, err)
		response, err := http.ReadResponse(replies, nil)
		rig.Must(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	head := fmt.Sprintf("POST /api/v1/sessions HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", server.Addr, rig.AdminToken, len(body))
	if status := send(head); status != http.StatusContinue {
		t.Fatalf("the upload began with %d", status)
	}
	return func() int { return send(body) }
}
