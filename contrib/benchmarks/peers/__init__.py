"""What a user would write without sentclust. Each `*_script` is timed as a whole process."""
