package server

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"referee/models"
	"referee/referee"
	"referee/referee/evidence"
	"referee/referee/judge"
	"referee/referee/replay"
)

// ReplaySettings are those that serve and worker share.
type ReplaySettings struct {
	StorageSettings
	Bucket  evidence.BucketConfig
	Workers int
	drain   time.Duration
	log     logSettings
}

func (s *ReplaySettings) Declare(flags *pflag.FlagSet) {
	s.StorageSettings.Declare(flags)
	flags.StringVar(&s.Bucket.URL, "evidence-url", "", "keep the evidence in the S3-compatible bucket at this `URL`, as in https://HOST/BUCKET")
	flags.StringVar(&s.Bucket.AccessKey, "s3-access-key", "", "the `ID` of the bucket's access key")
	flags.StringVar(&s.Bucket.SecretKey, "s3-secret-key", "", "the access key's `SECRET`; prefer the variable")
	flags.StringVar(&s.Bucket.Region, "s3-region", "", "the bucket's `REGION`, if the storage does not tell it")
	flags.IntVar(&s.Workers, "workers", min(max(runtime.NumCPU(), 2), 8), "make `N` attempts at once; a server with 0 replays nothing, and needs no browser")
	flags.DurationVar(&s.drain, "drain", 20*time.Second, "when stopping, give the replays under way this much `TIME` to end")
	s.log.declare(flags)
}

func (s ReplaySettings) Faults() []models.Fault {
	faults := s.StorageSettings.Faults()
	if s.Workers < 0 {
		faults = append(faults, models.Fault{Field: "--workers", Message: fmt.Sprintf("%d is below zero; give 0 or more", s.Workers)})
	}
	if s.drain < 0 {
		faults = append(faults, models.Fault{Field: "--drain", Message: fmt.Sprintf("%s is below zero; give a time such as 20s", s.drain)})
	}
	if s.Bucket.URL == "" && s.Bucket != (evidence.BucketConfig{}) {
		faults = append(faults, models.Fault{Field: "--evidence-url", Message: "name the bucket that the --s3 settings are for"})
	}
	return faults
}

func (s ReplaySettings) OpenEvidence() (referee.EvidenceStore, error) {
	if s.Bucket.URL != "" {
		return evidence.NewBucket(s.Bucket)
	}
	folder, err := evidence.NewFolder(filepath.Join(s.Data, "evidence"))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another data folder with --data", err)
	}
	return folder, nil
}

// openBrowsers returns nil if there are no workers.
func (s ReplaySettings) openBrowsers() (*replay.Pool, error) {
	if s.Workers == 0 {
		return nil, nil
	}
	return replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: s.Workers})
}

// NewService completes a configuration that has its store and its logger. The pool may be nil.
func (s ReplaySettings) NewService(config referee.Config, pool *replay.Pool) (service *referee.Service, err error) {
	config.Workers, config.Drain = s.Workers, s.drain
	if pool != nil {
		j := judge.New(pool).WithTurns(referee.NewTurns(config.Store, config.Logger))
		config.Replayer, config.Diagnoser, config.Probe = j, j, replay.Probe
	}
	if config.Evidence, err = s.OpenEvidence(); err != nil {
		return nil, err
	}
	if config.Key, err = referee.LoadKey(s.Data, os.Getenv("REFEREE_SECRET_KEY")); err != nil {
		return nil, err
	}
	return referee.New(config)
}
