from freebusy_itip._frontends.cli import main

raise SystemExit(main())
