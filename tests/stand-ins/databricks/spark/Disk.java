import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop starts `chmod` for every file and folder. */
public class Disk extends RawLocalFileSystem {
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
