package faults

import (
	"encoding/json"
	"net/http"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/planmode"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

const replicas = 3

// replica is a server on a machine of its own.
type replica struct {
	*rig.Server
	// link is its way to Redis, except under Sentinel.
	link  *rig.Proxy
	agent *rig.Client
}

// cluster is one Planroom.
type cluster [replicas]replica

// newCluster starts replicas on a Redis that syncs every write.
func newCluster(t *testing.T) (cluster, *redistest.Server) {
	t.Helper()
	redis := redistest.Start(t)
	var c cluster
	for i := range c {
		link := rig.NewProxy(t, redis.Addr)
		c[i] = replica{Server: serve(t, "redis://"+link.Addr), link: link}
	}
	return c.withAgent(), redis
}

func serve(t *testing.T, redisURL string) *rig.Server {
	t.Helper()
	m := rig.NewMachine(t)
	m.Env = append(m.Env, "GOGC=400") // its heap is small, and a long run would spend much of its time collecting it
	return m.Serve("--redis", redisURL, "--limit-factor", "100")
}

func (c cluster) withAgent() cluster {
	agent := c[0].Admin.NewAgent("Test agent")
	for i := range c {
		c[i].agent = agent.At(c[i].URL)
	}
	return c
}

// awaitStore waits until every replica can read again. It asks /readyz, which
// pings: after a mere read, an older ping could still fail and begin an outage.
func (c cluster) awaitStore() {
	for _, r := range c {
		r.AwaitReady()
	}
}

// facts returns a session's plan facts, as the bytes that were sent.
func facts(c *rig.Client, session string) string {
	var body json.RawMessage
	c.Do(http.MethodGet, "/sessions/"+session+"/transcript/plan", nil, &body)
	return string(body)
}

// messages counts a log's messages by their text.
func messages(t *testing.T, log []planmode.Event) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, e := range log {
		if e.Name == planmode.EventUserMessage {
			message, err := planmode.PayloadOf[planmode.Text](e)
			rig.Must(t, err)
			counts[message.Text]++
		}
	}
	return counts
}
