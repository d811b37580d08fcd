import Link from 'next/link';
import './style.css';

export const metadata = { title: { default: 'Corner shop', template: '%s | Corner shop' }, icons: 'data:,' };
export const dynamic = 'force-dynamic';

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">Home</Link>
          <Link href="/products">Products</Link>
          <Link href="/signup">Sign up</Link>
          <Link href="/report">Report</Link>
          <Link href="/guestbook">Guestbook</Link>
        </nav>
        <main>{children}</main>
      </body>
    </html>
  );
}
