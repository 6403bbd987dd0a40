package redistest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"planroom/internal/porttest"
)

const (
	shards = 3
	slots  = 16384
)

// Cluster is a Redis Cluster of three masters, each with a replica. It takes
// over two seconds to start, since a new master waits that long to serve.
type Cluster struct {
	// URL names every master, and ends in an option.
	URL    string
	Shards [shards]*Shard
}

// Shard is a master and its replica. It can fail over once, which leaves it no replica.
type Shard struct {
	Pair
	cluster *Cluster
}

// StartCluster returns once every slot is served and the replicas are in step.
// Nodes are slow to give up on each other, so that a busy machine causes no failover.
func StartCluster(t testing.TB, args ...string) *Cluster {
	t.Helper()
	c := &Cluster{}
	var lines, addrs []string
	node := func(role, master string, epoch int, served string) *Server {
		bus := porttest.Reserve(t)
		s := prepare(t, "", durable(replicating(append([]string{
			"--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", "120000",
		}, args...))))
		lines = append(lines, fmt.Sprintf("%s %s@%s %s %s 0 0 %d connected%s\n", s.nodeID(), s.Addr, bus, role, master, epoch, served))
		return s
	}
	for i := range c.Shards {
		master := node("master", "-", i+1, fmt.Sprintf(" %d-%d", i*slots/shards, (i+1)*slots/shards-1))
		c.Shards[i] = &Shard{Pair: Pair{Master: master, Replica: node("slave", master.nodeID(), i+1, "")}, cluster: c}
		addrs = append(addrs, master.Addr)
	}
	// Nodes that start with the layout on file need not wait to learn it by gossip.
	layout := strings.Join(lines, "") + fmt.Sprintf("vars currentEpoch %d lastVoteEpoch 0\n", shards)
	for _, s := range c.Nodes() {
		own := regexp.MustCompile(`(?m)^`+s.nodeID()+` \S+ `).ReplaceAllString(layout, "${0}myself,")
		s.check(os.WriteFile(filepath.Join(s.Dir, "nodes.conf"), []byte(own), 0o600))
		s.check(s.launch())
	}
	for _, shard := range c.Shards {
		shard.Master.await(contains("cluster_state:ok"), "CLUSTER", "INFO")
		shard.awaitLink()
	}
	c.URL = "redis+cluster://" + addrs[0] + "?addr=" + strings.Join(addrs[1:], "&addr=")
	return c
}

// StartLoneNode returns a cluster of one node, once that serves every slot.
func StartLoneNode(t testing.TB, args ...string) *Server {
	t.Helper()
	s := Start(t, append([]string{"--cluster-enabled", "yes", "--cluster-port", porttest.Reserve(t)}, args...)...)
	s.Do("CLUSTER", "ADDSLOTSRANGE", 0, slots-1)
	s.await(contains("cluster_state:ok"), "CLUSTER", "INFO")
	return s
}

func (s *Server) nodeID() string {
	_, port, _ := net.SplitHostPort(s.Addr)
	return fmt.Sprintf("%040s", port)
}

// Nodes returns the masters, and the replicas that are left.
func (c *Cluster) Nodes() (nodes []*Server) {
	for _, shard := range c.Shards {
		if nodes = append(nodes, shard.Master); shard.Replica != nil {
			nodes = append(nodes, shard.Replica)
		}
	}
	return nodes
}

// Holding returns the shard that has a key which matches a pattern.
func (c *Cluster) Holding(pattern string) *Shard {
	t := c.Shards[0].Master.t
	t.Helper()
	for _, shard := range c.Shards {
		if keys, _ := shard.Master.Do("KEYS", pattern).([]any); len(keys) > 0 {
			return shard
		}
	}
	t.Fatalf("no shard has a key like %s", pattern)
	return nil
}

// Failover kills the master, promotes the replica, and returns once every node
// knows it. Call Sync first for a failover that loses nothing.
func (s *Shard) Failover() {
	s.Master.t.Helper()
	s.Master.Kill()
	s.Master, s.Replica = s.Replica, nil
	s.Master.Do("CLUSTER", "FAILOVER", "FORCE")
	promoted := regexp.MustCompile(`(?m)^` + s.Master.nodeID() + ` \S+ (myself,)?master `)
	for _, node := range s.cluster.Nodes() {
		node.await(func(nodes any) bool { return promoted.MatchString(fmt.Sprint(nodes)) }, "CLUSTER", "NODES")
	}
}

// BeginMove starts to move the slot of a key to another shard, and sends that key
// ahead. finish sends the others, and hands the slot over.
func (c *Cluster) BeginMove(key string, to *Shard) (finish func()) {
	to.Master.t.Helper()
	source, target := c.Holding(key).Master, to.Master
	slot := source.Do("CLUSTER", "KEYSLOT", key)
	host, port, _ := net.SplitHostPort(target.Addr)
	target.Do("CLUSTER", "SETSLOT", slot, "IMPORTING", source.nodeID())
	source.Do("CLUSTER", "SETSLOT", slot, "MIGRATING", target.nodeID())
	migrate := []any{"MIGRATE", host, port, "", 0, patience.Milliseconds(), "KEYS"}
	source.Do(append(migrate, key)...)
	return func() {
		source.t.Helper()
		if rest, _ := source.Do("CLUSTER", "GETKEYSINSLOT", slot, 1_000_000).([]any); len(rest) > 0 {
			source.Do(append(migrate, rest...)...)
		}
		target.Do("CLUSTER", "SETSLOT", slot, "NODE", target.nodeID())
		for _, shard := range c.Shards {
			shard.Master.Do("CLUSTER", "SETSLOT", slot, "NODE", target.nodeID())
		}
	}
}
