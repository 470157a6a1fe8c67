#!/bin/sh
# The `shoalwatch` command on an installed Pi. The commands that concern the box itself
# run as the service's user, so that they see its settings and have its permissions.
case "$1" in
doctor | pair | report)
    exec sudo -u shoalwatch env -C /var/lib/shoalwatch XDG_DATA_HOME=/var/lib \
        /opt/shoalwatch/bin/shoalwatch "$@"
    ;;
esac
exec /opt/shoalwatch/bin/shoalwatch "$@"
