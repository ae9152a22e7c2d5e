//! Keeps a branch or a stash that is dropped, with the objects that git could prune, and puts it back.

use miniz_oxide::deflate::compress_to_vec_zlib;

use super::copier::put_lists;
use super::writer::{Writer, make_directories};
use crate::base::host::{Disk, DiskError};
use crate::base::path;
use crate::loss::LostRef;
use crate::world::git::{Id, Repositories, Repository};
use crate::world::store::{Content, KeptFile, KeptRef, KeptRefName, Stamp};

/// Past this, the rest of its objects are left to git, which holds them for two weeks by default.
const MAX_OBJECT_BYTES: usize = 64 << 20;
const FASTEST: u8 = 1;
const ANY_DIRECTORY: u32 = 0o777;

pub fn keep(writer: &mut Writer<'_>, lost: &LostRef) -> Result<KeptRef, DiskError> {
    let (host, repository) = (writer.store.host, &lost.repository);
    let (mut files, mut bytes) = (Vec::new(), 0);
    for id in lost.objects(host).unwrap_or_default() {
        let Some(object) = repository.objects.read(host, id).filter(|_| bytes < MAX_OBJECT_BYTES) else { continue };
        bytes += object.content.len();
        let header = format!("{} {}\0", object.kind.name(), object.content.len());
        let loose = compress_to_vec_zlib(&[header.as_bytes(), &object.content].concat(), FASTEST);
        files.push(KeptFile {
            path: format!("{}/objects/{}", repository.common_dir(), id.loose_file()),
            content: Content::File { hash: writer.put(&loose)?, size: loose.len() as u64 },
            mode: Some(0o444),
            stamp: Stamp::default(),
        });
    }
    Ok(KeptRef {
        work_tree: repository.work_tree().into(),
        name: lost.name.as_kept(),
        commit: lost.commit.to_string(),
        lists: put_lists(writer, &files)?,
    })
}

/// Gives what came back, in words. An error completes "… because".
pub fn restore(writer: &Writer<'_>, kept: &KeptRef) -> Result<String, String> {
    let (host, disk) = (writer.store.host, writer.disk);
    let repository = Repositories::default().at(host, &kept.work_tree).ok_or("its repository is gone")?;
    let commit = Id::from_hex(&kept.commit).ok_or("its copy is damaged")?;
    restore_objects(writer, &repository, kept)?;
    // The first reader may have listed the objects before they were back.
    let fresh = Repositories::default().at(host, &kept.work_tree);
    fresh.and_then(|fresh| fresh.objects.commit(host, commit)).ok_or("git no longer has its commit")?;
    if repository.refs.is_reftable(host) {
        let command = match &kept.name {
            KeptRefName::Branch(name) => format!("git branch {} {commit}", crate::base::text::quote(name)),
            KeptRefName::Stash(_) => format!("git stash store {commit}"),
        };
        return Err(format!("only git writes this repository's refs. Its commit is there, so run `{command}`"));
    }
    let in_git = |name: &str| path::join(repository.common_dir(), name);
    let refused = |error| match error {
        DiskError::Exists => "git has it locked, or its name is in use".to_owned(),
        error => error.to_string(),
    };
    match &kept.name {
        KeptRefName::Branch(name) => {
            let branches = repository.refs.under(host, "refs/heads/");
            let is_free = |name: &String| {
                !branches.keys().any(|taken| path::is_within(taken, name) || path::is_within(name, taken))
            };
            let name = [name.clone(), kept.spare_name(name)].into_iter().find(is_free).ok_or("its name is in use")?;
            let file = in_git(&format!("refs/heads/{name}"));
            if !path::is_within(&file, &in_git("refs/heads")) {
                return Err("its copy is damaged".into());
            }
            write_as_git_does(disk, &file, format!("{commit}\n").as_bytes(), 0o644).map_err(refused)?;
            Ok(KeptRefName::Branch(name).to_string())
        }
        KeptRefName::Stash(message) => {
            let none = || "0".repeat(kept.commit.len());
            let previous = repository.refs.resolve(host, "refs/stash").map_or_else(none, |id| id.to_string());
            let (seconds, message) = (disk.now() / 1000, message.replace('\n', " "));
            let line = format!("{previous} {commit} bashguard <undo@bashguard> {seconds} +0000\t{message}\n");
            write_as_git_does(disk, &in_git("refs/stash"), format!("{commit}\n").as_bytes(), 0o644).map_err(refused)?;
            make_directories(disk, &in_git("logs/refs"), ANY_DIRECTORY).map_err(refused)?;
            disk.append(&in_git("logs/refs/stash"), line.as_bytes()).map_err(refused)?;
            Ok(kept.name.to_string())
        }
    }
}

fn restore_objects(writer: &Writer<'_>, repository: &Repository, kept: &KeptRef) -> Result<(), String> {
    let store = &writer.store;
    for file in kept.lists.iter().filter_map(|list| store.list(list)).flatten() {
        let Content::File { hash, size } = &file.content else { continue };
        let hex: String = path::components(&file.path).rev().take(2).collect::<Vec<_>>().into_iter().rev().collect();
        let Some(id) = Id::from_hex(&hex) else { continue };
        let at = format!("{}/objects/{}", repository.common_dir(), id.loose_file());
        if store.host.stat(&at).is_ok() || repository.objects.read(store.host, id).is_some() {
            continue;
        }
        let loose = store.object(hash, *size as usize).ok_or("its copy is damaged")?;
        // Git passes over what is named so, and prunes it in time.
        let unfinished = format!("{}/objects/tmp_obj_{}", repository.common_dir(), writer.disk.random());
        write_through(writer.disk, &unfinished, &at, &loose, 0o444).map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// Through the lock file that git itself would take.
fn write_as_git_does(disk: &dyn Disk, file: &str, content: &[u8], mode: u32) -> Result<(), DiskError> {
    write_through(disk, &format!("{file}.lock"), file, content, mode)
}

fn write_through(disk: &dyn Disk, unfinished: &str, file: &str, content: &[u8], mode: u32) -> Result<(), DiskError> {
    make_directories(disk, path::parent(file).unwrap_or(file), ANY_DIRECTORY)?;
    let written = match disk.create(unfinished, content) {
        Err(DiskError::Exists) => return Err(DiskError::Exists),
        created => created.and_then(|()| disk.set_mode(unfinished, mode)).and_then(|()| disk.rename(unfinished, file)),
    };
    written.inspect_err(|_| _ = disk.remove(unfinished))
}
