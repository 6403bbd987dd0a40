package redis

import (
	"context"
	"log/slog"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

// warnOfSettings logs each way in which Redis is set up to lose data. That takes
// in a cluster's replicas, any of which may become a master.
func (s *Store) warnOfSettings(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if s.cluster != nil {
		// ForEachShard fails only if the cluster's layout is unknown, and Open has already loaded it.
		_ = s.cluster.ForEachShard(ctx, func(ctx context.Context, node *goredis.Client) error {
			warnOfLoss(s.log.With("node", node.Options().Addr), readSettings(ctx, node))
			return nil
		})
		return
	}
	settings := readSettings(ctx, s.client)
	warnOfLoss(s.log, settings)
	if settings["role"] == "slave" {
		s.log.Warn("this Redis is a replica, and will refuse writes: name its master, or its sentinels")
	}
}

func parseInfo(info string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(info) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	return fields
}

// readSettings learns what it can from INFO, because managed services often
// forbid CONFIG. A command that is refused leaves its settings unknown.
func readSettings(ctx context.Context, server goredis.Cmdable) map[string]string {
	settings := parseInfo(server.Info(ctx).Val())
	for _, name := range []string{"save", "appendfsync", "aof-load-truncated"} {
		if value, ok := server.ConfigGet(ctx, name).Val()[name]; ok {
			settings[name] = value
		}
	}
	return settings
}

func warnOfLoss(log *slog.Logger, settings map[string]string) {
	switch policy := settings["maxmemory_policy"]; policy {
	case "noeviction":
	case "":
		log.Warn("cannot read whether Redis evicts keys: check that maxmemory-policy is noeviction")
	default:
		log.Warn("Redis may evict Planroom's keys when it is full: set maxmemory-policy to noeviction", "maxmemory-policy", policy)
	}

	save, knowsSave := settings["save"]
	switch aof, fsync := settings["aof_enabled"], settings["appendfsync"]; {
	case aof == "":
		log.Warn("cannot read whether Redis keeps data on disk: check that appendonly is yes")
	case aof == "0" && knowsSave && save == "":
		log.Warn("Redis keeps nothing on disk, and will lose every session and account when it stops: set appendonly to yes")
	case aof == "0":
		log.Warn("Redis keeps no log on disk, and a crash will lose everything since its last snapshot, if any: set appendonly to yes")
	case fsync != "" && fsync != "always":
		log.Warn("Redis acknowledges writes before they are on disk, so a crash can lose the last: set appendfsync to always",
			"appendfsync", fsync)
	}

	if settings["aof_enabled"] == "1" && settings["aof-load-truncated"] == "yes" {
		log.Warn("after a crash Redis may keep half of a write in its log, and replay it over later ones: " +
			"set aof-load-truncated to no, and repair the log with redis-check-aof --fix when Redis asks")
	}
}
