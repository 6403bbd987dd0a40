package redistest

import (
	"fmt"
	"net"
	"strings"
	"testing"
)

// MasterName is the name by which a [Sentinel] knows its master.
const MasterName = "planroom"

// Sentinel is a master, its replica and one sentinel. It can fail over once.
type Sentinel struct {
	// URL leads Planroom to the master of the moment.
	URL string
	// Pair's master and replica change places in a failover.
	Pair
	// Monitor is the sentinel's own process.
	Monitor *Server
}

// StartSentinel returns once the replica is in step and the sentinel knows it.
// args are for the master and the replica.
func StartSentinel(t testing.TB, args ...string) *Sentinel {
	t.Helper()
	args = replicating(args)
	s := &Sentinel{Pair: Pair{Master: Start(t, args...), Replica: Start(t, args...)}}
	host, port, _ := net.SplitHostPort(s.Master.Addr)
	s.Replica.Do("REPLICAOF", host, port)
	s.awaitLink()

	s.Monitor = StartMonitor(t, s.Master.Addr)
	// A sentinel that is kept from running for 2 s would put off any failover for 30 s.
	s.Monitor.Do("SENTINEL", "DEBUG", "TILT-TRIGGER", patience.Milliseconds())
	s.Monitor.await(contains("master-link-status ok"), "SENTINEL", "REPLICAS", MasterName)
	s.URL = "redis+sentinel://" + s.Monitor.Addr + "?master=" + MasterName
	return s
}

// StartMonitor runs a sentinel for the master at addr. It is slow to give up on
// the master, so that a busy machine causes no failover.
func StartMonitor(t testing.TB, addr string, args ...string) *Server {
	t.Helper()
	host, port, _ := net.SplitHostPort(addr)
	config := fmt.Sprintf("sentinel monitor %[1]s %s %s 1\nsentinel down-after-milliseconds %[1]s 120000\n", MasterName, host, port)
	return start(t, config, append([]string{"--sentinel"}, args...))
}

// Failover kills the master, has the sentinel promote the replica, and returns
// once the sentinel names it. Call Sync first for a failover that loses nothing.
func (s *Sentinel) Failover() {
	s.Master.t.Helper()
	s.Master.Kill()
	s.Monitor.await(contains("OK"), "SENTINEL", "FAILOVER", MasterName)
	_, port, _ := net.SplitHostPort(s.Replica.Addr)
	s.Monitor.await(contains(port), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", MasterName)
	s.Master, s.Replica = s.Replica, s.Master
}

func contains(text string) func(any) bool {
	return func(reply any) bool { return strings.Contains(fmt.Sprint(reply), text) }
}
