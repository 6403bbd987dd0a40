package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
	"planroom/planmode"
)

// traffic returns the bytes that Redis takes in and sends out during work.
func traffic(t *testing.T, redis *redistest.Server, work func()) int {
	t.Helper()
	total := func() (sum int) {
		for _, match := range regexp.MustCompile(`total_net_(?:in|out)put_bytes:(\d+)`).FindAllStringSubmatch(fmt.Sprint(redis.Do("INFO", "stats")), -1) {
			n, err := strconv.Atoi(match[1])
			rig.Must(t, err)
			sum += n
		}
		return sum
	}
	before := total()
	work()
	return total() - before
}

func TestWritesAndListsDoNotCostTheToolInputsThatWait(t *testing.T) {
	t.Parallel()
	const inputSize, messages = 500_000, 100
	redis := redistest.Start(t, "--appendonly", "no")
	writer := serve(t, redis.URL).Admin
	agent := writer.NewAgent("Test agent")
	id := agent.NewSession(wire.NewSession{}).ID
	content := func(i int) string { return fmt.Sprint(i, strings.Repeat("x", inputSize)) }
	for i := range planmode.MaxWaitingCalls {
		agent.Call(id, "approve_tool", fmt.Sprint("call-", i), rig.Fields{"tool": "Write", "input": rig.Fields{"content": content(i), "file_path": "notes.txt"}})
	}
	expectCheap := func(what string, most int, work func()) {
		t.Helper()
		cost := traffic(t, redis, work)
		if t.Logf("%s: %d bytes", what, cost); cost == 0 || cost > most {
			t.Errorf("%s cost Redis %d bytes, want at most %d", what, cost, most)
		}
	}

	var reader *rig.Client
	expectCheap("a new replica's lists", inputSize, func() {
		reader = serve(t, redis.URL).Admin
		var waiting wire.WaitingList
		reader.Do(http.MethodGet, "/inbox", nil, &waiting)
		if calls := waiting.Sessions[0].Calls; len(calls) != planmode.MaxWaitingCalls || calls[0].Summary != "Write notes.txt" {
			t.Errorf("the inbox has %d calls, of which the first is %q", len(calls), calls[0].Summary)
		}
		var list json.RawMessage
		if reader.Do(http.MethodGet, "/sessions?brief=true", nil, &list); len(list) > inputSize/10 {
			t.Errorf("the brief list has %d bytes", len(list))
		}
	})
	expectCheap("messages, each followed by a list", messages*inputSize/10, func() {
		for range messages {
			writer.Do(http.MethodPost, "/sessions/"+id+"/messages?brief=true", rig.Fields{"text": "hi"}, nil)
			reader.Do(http.MethodGet, "/inbox", nil, nil)
		}
	})

	// A reply that is not brief holds every input, which its replica reads once.
	expectWhole := func(session wire.Session) {
		t.Helper()
		if len(session.Pending) != planmode.MaxWaitingCalls {
			t.Fatalf("%d calls are pending", len(session.Pending))
		}
		for i, e := range session.Pending {
			if !strings.Contains(string(e.Payload), `"input":{"content":"`+content(i)+`","file_path":"notes.txt"}`) {
				t.Fatalf("call %d lacks its input: %.300s", i, e.Payload)
			}
		}
	}
	expectWhole(reader.Session(id))
	expectCheap("a whole reply to a message, and a whole list", inputSize, func() {
		var session wire.Session
		reader.Do(http.MethodPost, "/sessions/"+id+"/messages", rig.Fields{"text": "hi"}, &session)
		expectWhole(session)
		var list wire.Sessions
		reader.Do(http.MethodGet, "/sessions", nil, &list)
		expectWhole(list.Sessions[0])
	})
}
