package dataset

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

// An archive may unpack to so much. Summaries, which compress best, shrink some thirty times.
const (
	maxExpansion = 500
	spareBytes   = 256 << 20
	// bytesPerFile is what even an empty file takes on disk.
	bytesPerFile   = 4 << 10
	maxWindowBytes = 128 << 20
)

func decompress(in io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
}

func isArchive(path string) bool {
	// Looking into a pipe would use it up.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	decoder, err := decompress(file)
	if err != nil {
		return false
	}
	defer decoder.Close()
	_, err = tar.NewReader(decoder).Next()
	return err == nil
}

// unpack extracts an archive under scratch, and returns the manifest's folder.
func unpack(ctx context.Context, archive, scratch string) (folder string, err error) {
	file, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	decoder, err := decompress(file)
	if err != nil {
		return "", err
	}
	defer decoder.Close()

	folder, room := scratch, info.Size()*maxExpansion+spareBytes
	for members := tar.NewReader(decoder); ctx.Err() == nil; {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			// The compressor's own checksum follows the archive's end.
			_, err = io.Copy(io.Discard, io.LimitReader(decoder, room))
			return folder, unreadable(err)
		case err != nil:
			return "", unreadable(err)
		case header.Typeflag == tar.TypeDir:
			continue
		}
		local, err := filepath.Localize(path.Clean(header.Name))
		if err != nil || header.Typeflag != tar.TypeReg {
			return "", &MismatchError{header.Name, "is not a plain file inside the dataset"}
		}
		if header.Size > room-bytesPerFile {
			return "", fmt.Errorf("it unpacks to over %d times its size, which no dataset does", maxExpansion)
		}
		room -= header.Size + bytesPerFile
		local = filepath.Join(scratch, local)
		if err := extract(local, members); errors.Is(err, fs.ErrExist) {
			return "", &MismatchError{header.Name, "is in the archive twice"}
		} else if err != nil {
			return "", unreadable(err)
		}
		if filepath.Base(local) == ManifestFile {
			folder = filepath.Dir(local)
		}
	}
	return "", ctx.Err()
}

// unreadable explains an error of the archive, and leaves one of the disk alone.
func unreadable(err error) error {
	if _, ofDisk := errors.AsType[*fs.PathError](err); err == nil || ofDisk {
		return err
	}
	return fmt.Errorf("it is cut short, damaged or not a .tar.zst (%w): copy or export it again", err)
}

func extract(local string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
