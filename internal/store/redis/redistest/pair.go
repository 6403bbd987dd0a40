package redistest

import (
	"fmt"
	"strings"
)

// Pair is a master and its replica, under a sentinel or in a cluster.
type Pair struct {
	Master, Replica *Server
}

// replicating gives replication a user of its own, so that it can be cut off alone.
func replicating(args []string) []string {
	return append([]string{
		"--user", "replication", "on", ">dummy", "+@all", "--masteruser", "replication", "--masterauth", "dummy",
	}, args...)
}

func (p *Pair) awaitLink() {
	p.Master.t.Helper()
	p.Replica.await(contains("master_link_status:up"), "INFO", "replication")
}

// Sync returns once the replica has all that the master had acknowledged.
func (p *Pair) Sync() {
	p.Master.t.Helper()
	var written, copied int
	offset := func(info any, into *int) bool {
		_, rest, _ := strings.Cut(fmt.Sprint(info), "master_repl_offset:")
		_, err := fmt.Sscan(rest, into)
		return err == nil
	}
	p.Master.await(func(info any) bool { return offset(info, &written) }, "INFO", "replication")
	p.Replica.await(func(info any) bool { return offset(info, &copied) && copied >= written }, "INFO", "replication")
}

// CutReplication brings the replica into step and then cuts it off, so that a
// failover loses exactly what is written from now on.
func (p *Pair) CutReplication() {
	p.Master.t.Helper()
	p.Sync()
	p.Master.Do("ACL", "SETUSER", "replication", "off")
	p.Master.Do("CLIENT", "KILL", "TYPE", "replica")
}
