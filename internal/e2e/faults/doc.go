// Package faults tests replicas on Redis, as real processes, while they and their links fail.
//
// TestNothingIsLostUnderFaults plays the agent itself. It answers each call, and undoes, redoes or
// accepts each failed step, on three replicas at once. Meanwhile it kills replicas and Redis, cuts
// links and drops replies. It then checks the logs against what clients were told, and has
// porcupine check that each decision's history is linearizable.
//
// It takes -seed and -decisions, which `make test-faults` sets for a long run. The seed fixes the
// order and the targets of the faults, but not how the processes interleave. Every 10,000 decisions
// get new replicas and a new Redis, and as many of those run at once as there are cores.
//
// The other tests cover a failover, of one Redis or of a cluster's shards, and what must hold
// across replicas: lists, deadlines, sign-in and revocation.
package faults
