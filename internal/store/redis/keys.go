package redis

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"strconv"
	"strings"

	"planroom/internal/store"
)

// keyspace names the keys. The package comment has the layout.
//
// On a cluster the tag in braces picks the slot. All records share one, so that
// a failover cannot take back a user and leave their tokens. Sessions are spread
// over buckets, each with a copy of the identity that moves and is lost with it.
type keyspace struct {
	prefix  string
	sharded bool
}

// buckets is how many of a cluster's slots the sessions are spread over. It is part of the stored format.
const buckets = 256

// The families of keys.
const (
	sessionFamily = "session"
	recordFamily  = "record"
)

// key escapes name, so that it holds no brace, colon or glob.
func (k keyspace) key(family, name, part string) string {
	return k.escaped(family, url.QueryEscape(name), part)
}

func (k keyspace) escaped(family, name, part string) string {
	if !k.sharded {
		return k.prefix + ":{" + family + ":" + name + "}:" + part
	}
	tag := "store"
	if family == sessionFamily {
		tag = strconv.Itoa(int(crc32.ChecksumIEEE([]byte(name)) % buckets))
	}
	return k.prefix + ":{" + tag + "}:" + family + ":" + name + ":" + part
}

// name returns the name that a key of a session or a kind was made from.
func (k keyspace) name(key string) (string, error) {
	fields := strings.Split(key, ":")
	if len(fields) < 2 {
		return "", errDamaged
	}
	return url.QueryUnescape(strings.TrimSuffix(fields[len(fields)-2], "}"))
}

func (k keyspace) identity() string { return k.prefix + ":{store}:identity" }
func (k keyspace) founding() string { return k.prefix + ":{store}:founding" }
func (k keyspace) intents() string  { return k.prefix + ":{store}:outbox" }

// beside returns a key in the slot of another.
func beside(key, part string) string { return key[:strings.IndexByte(key, '}')] + "}:" + part }

// probe returns a key in the slot of another that is never written.
func probe(key string) string { return beside(key, "probe") }

// witness returns the copy of the identity that is lost whenever key is.
func (k keyspace) witness(key string) string {
	if !k.sharded {
		return k.identity()
	}
	return beside(key, "identity")
}

// copies returns the buckets' copies of the identity.
func (k keyspace) copies() (keys []string) {
	for bucket := 0; k.sharded && bucket < buckets; bucket++ {
		keys = append(keys, k.prefix+":{"+strconv.Itoa(bucket)+"}:identity")
	}
	return keys
}

// catalogue is a hash of the heads, or the kinds, in the slot of key. It stands
// in for SCAN on a cluster, where that would miss a slot that moves meanwhile.
func catalogue(key string) string { return beside(key, "catalogue") }

// catalogued adds their catalogue to the keys of a cluster.
func (k keyspace) catalogued(keys ...string) []string {
	if !k.sharded {
		return keys
	}
	return append(keys, catalogue(keys[0]))
}

// channel names the database, because Redis shares its channels among them all.
func (k keyspace) channel(db int) string { return fmt.Sprintf("%s:{store}:hints:%d", k.prefix, db) }

func (k keyspace) head(session string) string   { return k.key(sessionFamily, session, "head") }
func (k keyspace) events(session string) string { return k.key(sessionFamily, session, "events") }
func (k keyspace) facts(session string) string  { return k.key(sessionFamily, session, "facts") }
func (k keyspace) mark(session string) string   { return k.key(sessionFamily, session, "outbox") }

// session returns the keys in the order of lua/session.lua.
func (k keyspace) session(id string) []string {
	return k.catalogued(k.head(id), k.events(id), k.key(sessionFamily, id, "entries"), k.facts(id), k.mark(id))
}

// appended returns as many of a session's keys as an append may write. Most
// appends need only the first two.
func (k keyspace) appended(a store.Append) []string {
	if a.After.Seq == 0 || a.Outbox || len(a.Entries) > 0 || len(a.Facts) > 0 {
		return k.session(a.Session)
	}
	return []string{k.head(a.Session), k.events(a.Session)}
}

func (k keyspace) versions(kind string) string { return k.key(recordFamily, kind, "versions") }
func (k keyspace) lists(kind string) string    { return k.key(recordFamily, kind, "lists") }

// receipt is there for a while after the write with this id.
func (k keyspace) receipt(kind, id string) string { return k.key(recordFamily, kind, "receipt:"+id) }

// records returns the keys in the order of lua/records.lua.
func (k keyspace) records(kind string) []string {
	return []string{k.versions(kind), k.key(recordFamily, kind, "values"), k.key(recordFamily, kind, "places"), k.lists(kind)}
}
